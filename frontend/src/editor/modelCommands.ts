/** Commands that change the model as a whole. */

import { ArrowDownAZ, ArrowDownRight, Dices, Trophy, WandSparkles, Waypoints } from "lucide-react";
import { detachGenerator, hasListedTransitions, needsExpansion } from "@/document/generators";
import { sortStatesByName, sortStatesByPosition } from "@/document/order";
import { setNamedChoices, setUniformPolicy } from "@/document/policy";
import { resetLayout } from "@/document/states";
import { trackActivity } from "@/session/activity";
import { CONTEXTS, type Command } from "@/session/commands/command";
import { reportEdit } from "@/session/editNotice";
import { applyEdit, applyViewerEdit, getDrawing } from "@/session/editor";
import { fetchAutomaticLayout } from "@/session/requests/layout";
import { hasChoices } from "@/session/results/elementResults";
import { isCurrent, isSolved, solverSlice } from "@/session/results/solver";
import type { Session } from "@/session/session";
import { viewState } from "@/session/view/view";
import { getVisibility, hasHiddenValues } from "@/session/visibility";
import { showError } from "@/shared/notification";
import { zoomToFit } from "./canvas/viewport";

function hasMultipleStates(session: Session): boolean {
  return getDrawing(session).states.length > 1;
}

async function applyAutomaticLayout(session: Session): Promise<void> {
  const initialDrawing = getDrawing(session);
  const request = fetchAutomaticLayout(initialDrawing);
  const positions = await trackActivity(session, "Tidying…", request).catch(showError);
  // Discard the layout if the drawing was edited during the request.
  if (!positions || getDrawing(session) !== initialDrawing) return;
  applyEdit(session, (drawing) => resetLayout(drawing, positions));
  reportEdit(session, initialDrawing, "Tidied the layout.");
  zoomToFit(session);
}

function adoptOptimalPolicy(session: Session): void {
  const { result } = solverSlice.get(session);
  if (!isSolved(result) || !isCurrent(session, result)) return;
  if (hasHiddenValues(getVisibility(session))) return;
  applyViewerEdit(session, (drawing) => setNamedChoices(drawing, result.solution.optimal.choice));
  viewState.set(session, { valueSource: "policy" });
}

function createObjectiveCommand(objective: "max" | "min", label: string): Command {
  return {
    id: objective,
    label,
    group: "Model",
    isChecked: (session) => getDrawing(session).objective === objective,
    run: (session) =>
      applyEdit(session, (drawing) =>
        drawing.objective === objective ? drawing : { ...drawing, objective },
      ),
  };
}

export const modelCommands: readonly Command[] = [
  {
    id: "tidy",
    label: "Tidy",
    group: "Arrange",
    contexts: CONTEXTS.graphCanvas,
    icon: WandSparkles,
    shortcuts: ["Shift+T"],
    isEnabled: (session) => getDrawing(session).states.length > 0,
    run: applyAutomaticLayout,
  },
  {
    id: "order-by-name",
    label: "Order states by name",
    group: "Arrange",
    contexts: CONTEXTS.graph,
    icon: ArrowDownAZ,
    isEnabled: hasMultipleStates,
    run: (session) => applyEdit(session, sortStatesByName),
  },
  {
    id: "order-by-position",
    label: "Order states by position",
    group: "Arrange",
    contexts: CONTEXTS.graph,
    icon: ArrowDownRight,
    isEnabled: hasMultipleStates,
    run: (session) => applyEdit(session, sortStatesByPosition),
  },
  {
    id: "uniform-policy",
    label: "Make the policy uniform",
    group: "Model",
    permission: "experiment",
    icon: Dices,
    isEnabled: (session) =>
      getDrawing(session).actions.some(({ weight }) => weight) ||
      getDrawing(session).states.some(({ orphanedWeights }) => orphanedWeights),
    run: (session) => applyViewerEdit(session, (drawing) => setUniformPolicy(drawing)),
  },
  {
    id: "optimal-policy",
    label: "Make the policy optimal",
    group: "Model",
    permission: "experiment",
    icon: Trophy,
    isEnabled: (session) =>
      isSolved(solverSlice.get(session).result) && hasChoices(getDrawing(session)),
    run: adoptOptimalPolicy,
  },
  {
    id: "detach-generator",
    label: "Convert to states and transitions",
    group: "Model",
    contexts: [...CONTEXTS.grid, ...CONTEXTS.rules],
    icon: Waypoints,
    isEnabled: (session) =>
      hasListedTransitions(getDrawing(session)) && !needsExpansion(getDrawing(session)),
    run(session) {
      applyEdit(session, detachGenerator);
      zoomToFit(session);
    },
  },
  createObjectiveCommand("max", "Maximise rewards"),
  createObjectiveCommand("min", "Minimise costs"),
];
