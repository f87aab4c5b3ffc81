import { SlidersHorizontal } from "lucide-react";
import { findById, getOutcomes } from "@/document/drawing";
import { getCommonReward } from "@/document/transitions";
import type { Drawing, Id } from "@/document/types";
import { CONTEXTS, type Command } from "@/session/commands/command";
import { editorSlice } from "@/session/editor";
import type { NumberTarget } from "@/session/numberFields";
import type { Session } from "@/session/session";
import { showError } from "@/shared/notification";

type Field = "probability" | "reward";

/** A lone outcome's probability must be 1, and an action has a reward only if its outcomes agree. */
function hasVariableField(drawing: Drawing, id: Id, field: Field): boolean {
  const outcome = findById(drawing.outcomes, id);
  if (outcome) return field === "reward" || getOutcomes(drawing, outcome.action).length > 1;
  if (field === "probability") return false;
  if (findById(drawing.actions, id)) return getCommonReward(drawing, id) !== undefined;
  return Boolean(findById(drawing.states, id)?.reward);
}

function findSelectedTarget(session: Session, field: Field): NumberTarget | undefined {
  const { drawing, selection } = editorSlice.get(session);
  const [id = ""] = selection;
  return selection.size === 1 && hasVariableField(drawing, id, field) ? { id, field } : undefined;
}

export const extractionCommands = (["probability", "reward"] as const).map(
  (field): Command => ({
    id: `extract-${field}`,
    label: `Turn the ${field} into a slider`,
    buttonText: field.charAt(0),
    group: "Edit",
    contexts: CONTEXTS.graph,
    icon: SlidersHorizontal,
    isEnabled: (session) => findSelectedTarget(session, field) !== undefined,
    run(session) {
      const target = findSelectedTarget(session, field);
      return import("./edits")
        .then(({ extractParameter }) => target && extractParameter(session, target))
        .catch(showError);
    },
  }),
);
