/** One step of policy improvement, as an edit of the drawing. */

import { api, readResponseBody } from "@/api/client";
import { setNamedChoices } from "@/document/policy";
import type { Drawing } from "@/document/types";
import { applyViewerEdit, getDrawing } from "@/session/editor";
import { createSolveRequest, isSameModel } from "@/session/results/request";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { setValueSource, showTab } from "@/session/view/view";
import { showError } from "@/shared/notification";

/** The summary of the last improvement, and the drawing that resulted. */
export const improvementSlice = defineSlice<{ summary: string; drawing?: Drawing }>(() => ({
  summary: "",
}));

export async function improvePolicy(session: Session): Promise<void> {
  const { drawing, model } = createSolveRequest(getDrawing(session));
  const improvement = await readResponseBody(api.POST("/api/improve/", { body: { model } })).catch(
    showError,
  );
  // Discard the response if the model was edited during the request.
  if (!improvement || !isSameModel(drawing, getDrawing(session))) return;
  const { changes } = improvement;
  if (Object.keys(changes).length > 0)
    applyViewerEdit(session, (current) => setNamedChoices(current, changes));
  improvementSlice.set(session, {
    summary: improvement.summary,
    drawing: getDrawing(session),
  });
  setValueSource(session, "policy");
  showTab(session, "values");
}
