/** The presenter's commands. The shortcuts, the bar, its menu and the key list all read these. */

import {
  AArrowDown,
  AArrowUp,
  ChartLine,
  ChevronLeft,
  ChevronRight,
  Contrast,
  Equal,
  Eye,
  EyeOff,
  Grid3x3,
  Keyboard,
  type LucideIcon,
  Microscope,
  Play,
  SlidersHorizontal,
  X,
} from "lucide-react";
import { isMarkovChain } from "@/document/markovChain";
import { importLessonPlayer } from "@/drafts/lessons/lazy";
import { hasOpenLesson } from "@/drafts/openLesson";
import { createProjectionCommand } from "@/session/commands/command";
import { editorSlice, getDrawing, setSelection } from "@/session/editor";
import {
  getActiveAnalysis,
  getSelectedAnalysis,
  listAnalyses,
  showAnalysis,
  showColumn,
} from "@/session/methods";
import type { Session } from "@/session/session";
import {
  goToNextStep,
  goToPreviousStep,
  hasPreviousStep,
  pausePlayback,
  playbackSlice,
  showExactValues,
  togglePlayback,
} from "@/session/stepping";
import { type SidePane, toggleLayer, toggleValueSource, viewState } from "@/session/view/view";
import { hideValues, isStateHidden, revealAllStates } from "@/session/visibility";
import { whatIfSlice } from "@/session/whatIf";
import { clamp } from "@/shared/clamp";
import { usePreferences } from "@/shared/preferences";
import { useColorScheme } from "@/shared/theme";
import { showState } from "@/views/screen/showState";
import { requestExit, requestFullScreen } from "./lifecycle";
import { projectionSlice } from "./state";

type CommandFields = Parameters<typeof createProjectionCommand>[0];

const FONT_SCALE = { min: 0.7, step: 0.1, max: 1.5 };

const COMMAND_FIELDS: readonly CommandFields[] = [
  {
    id: "projection-previous",
    label: "Previous step",
    shortcuts: ["PageUp", "ArrowLeft", "ArrowUp"],
    icon: ChevronLeft,
    run: (session) => handleClicker(session, -1),
  },
  {
    id: "projection-next",
    label: "Next step",
    shortcuts: ["PageDown", "ArrowRight", "ArrowDown", " "],
    icon: ChevronRight,
    run: (session) => handleClicker(session, 1),
  },
  {
    id: "projection-run-previous",
    label: "Previous step of the run",
    shortcuts: ["["],
    isEnabled: hasOpenLesson,
    run: stepBackward,
  },
  {
    id: "projection-run-next",
    label: "Next step of the run",
    shortcuts: ["]"],
    isEnabled: hasOpenLesson,
    run: stepForward,
  },
  {
    id: "projection-backups",
    label: "Step by single backups or updates",
    shortcuts: ["S"],
    isEnabled: hasValues,
    isChecked: (session) => viewState.get(session).byBackup,
    run: (session) => viewState.set(session, ({ byBackup }) => ({ byBackup: !byBackup, part: 0 })),
  },
  {
    id: "projection-optimal",
    label: "Optimal values",
    shortcuts: ["O"],
    buttonText: "Optimal",
    isEnabled: hasValues,
    isChecked: (session) => viewState.get(session).valueSource === "optimal",
    run: toggleValueSource,
  },
  {
    id: "projection-play",
    label: "Play or pause the steps",
    shortcuts: ["K"],
    icon: Play,
    isChecked: (session) => playbackSlice.get(session).playing,
    run: togglePlayback,
  },
  {
    id: "projection-exact-values",
    label: "Back to values",
    shortcuts: ["X"],
    icon: Equal,
    run: (session) => showColumn(session, null),
  },
  {
    id: "projection-hide",
    label: "Hide or reveal all values",
    shortcuts: ["H"],
    icon: EyeOff,
    isChecked: (session) => viewState.get(session).revealed !== null,
    run: (session) => (viewState.get(session).revealed ? revealAllStates : hideValues)(session),
  },
  {
    id: "projection-reveal",
    label: "Reveal the next value",
    shortcuts: ["R"],
    icon: Eye,
    run: revealNextState,
  },
  {
    id: "projection-next-state",
    label: "Work out the next state",
    shortcuts: ["N"],
    run: selectNextState,
  },
  {
    id: "projection-q",
    label: "Show q-values",
    shortcuts: ["Q"],
    isEnabled: hasValues,
    isChecked: (session) => viewState.get(session).layers.q,
    run: (session) => toggleLayer(session, "q"),
  },
  createPaneToggle("chart", "Chart", "C", ChartLine),
  createPaneToggle("matrices", "Matrices", "M", Grid3x3),
  {
    id: "projection-analysis",
    label: "Next analysis",
    shortcuts: ["A"],
    icon: Microscope,
    isChecked: (session) => getActiveAnalysis(session) !== undefined,
    run: showNextAnalysis,
  },
  {
    id: "projection-what-if",
    label: "Change γ, rewards and probabilities",
    shortcuts: ["G"],
    icon: SlidersHorizontal,
    isChecked: (session) => whatIfSlice.get(session).isEditingNumbers,
    run: (session) =>
      whatIfSlice.set(session, ({ isEditingNumbers }) => ({ isEditingNumbers: !isEditingNumbers })),
  },
  {
    id: "projection-smaller",
    label: "Smaller text",
    shortcuts: ["-"],
    icon: AArrowDown,
    run: () => changeFontScale(-1),
  },
  {
    id: "projection-larger",
    label: "Larger text",
    shortcuts: ["+", "="],
    icon: AArrowUp,
    run: () => changeFontScale(1),
  },
  {
    id: "projection-theme",
    label: "Light or dark",
    shortcuts: ["D"],
    icon: Contrast,
    run: () =>
      usePreferences.setState({
        projectorTheme: useColorScheme.getState() === "dark" ? "light" : "dark",
      }),
  },
  {
    id: "projection-full-screen",
    label: "Full screen",
    shortcuts: ["F"],
    run: requestFullScreen,
  },
  {
    id: "projection-blank",
    label: "Blank the screen",
    shortcuts: ["B", "."],
    run: (session) => toggleFlag(session, "isBlank"),
  },
  {
    id: "projection-keys",
    label: "Keys",
    shortcuts: ["?"],
    icon: Keyboard,
    run: (session) => toggleFlag(session, "isKeyListOpen"),
  },
  { id: "projection-leave", label: "Leave", shortcuts: ["Escape"], icon: X, run: requestExit },
];

export const PROJECTION_COMMANDS = COMMAND_FIELDS.map(createProjectionCommand);

function hasValues(session: Session): boolean {
  return !isMarkovChain(getDrawing(session));
}

function createPaneToggle(
  pane: SidePane,
  label: string,
  shortcut: string,
  icon: LucideIcon,
): CommandFields {
  const isChecked = (session: Session) => viewState.get(session).sidePane === pane;
  return {
    id: `projection-${pane}`,
    label,
    shortcuts: [shortcut],
    icon,
    isChecked,
    run: (session) => viewState.set(session, { sidePane: isChecked(session) ? null : pane }),
  };
}

function toggleFlag(session: Session, flag: "isBlank" | "isKeyListOpen"): void {
  projectionSlice.set(session, (projection) => ({ [flag]: !projection[flag] }));
}

/** In a lesson the clicker follows the slides' steps, and otherwise those of the run. */
async function handleClicker(session: Session, direction: 1 | -1): Promise<void> {
  if (hasOpenLesson(session)) (await importLessonPlayer()).movePlayer(session, direction);
  else (direction > 0 ? stepForward : stepBackward)(session);
}

function stepBackward(session: Session): void {
  pausePlayback(session);
  const stepAnalysis = getActiveAnalysis(session)?.step;
  if (stepAnalysis) stepAnalysis(session, -1);
  else if (hasPreviousStep(session)) goToPreviousStep(session);
  else showExactValues(session);
}

function stepForward(session: Session): void {
  pausePlayback(session);
  (getActiveAnalysis(session)?.step ?? goToNextStep)(session, 1);
}

/** Starts with the analysis selected in the tab, and returns to the values after the last one. */
function showNextAnalysis(session: Session): void {
  const analyses = listAnalyses(session);
  const active = getActiveAnalysis(session);
  const nextId = active
    ? analyses[analyses.indexOf(active) + 1]?.id
    : getSelectedAnalysis(session).id;
  viewState.set(session, { sidePane: null });
  if (nextId) showAnalysis(session, nextId);
  else viewState.set(session, { analysis: viewState.defaults.analysis, column: null });
}

function changeFontScale(direction: 1 | -1): void {
  const { min, step, max } = FONT_SCALE;
  usePreferences.setState(({ typeSize }) => ({
    typeSize: clamp(typeSize + direction * step, min, max),
  }));
}

function revealNextState(session: Session): void {
  const { drawing, selection } = editorSlice.get(session);
  // The state of a pending question is revealed with its answer.
  const visibility = { revealed: viewState.get(session).revealed };
  const hiddenStates = drawing.states.filter(({ name }) => isStateHidden(visibility, name));
  const state = hiddenStates.find(({ id }) => selection.has(id)) ?? hiddenStates[0];
  if (state) showState(session, state.id);
}

function selectNextState(session: Session): void {
  const { drawing, selection } = editorSlice.get(session);
  const nextState = drawing.states[drawing.states.findIndex(({ id }) => selection.has(id)) + 1];
  setSelection(session, nextState ? [nextState.id] : []);
}
