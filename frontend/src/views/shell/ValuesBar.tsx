import "./valuesBar.css";
import { Layers } from "lucide-react";
import { hasSourceText, hasTransitions } from "@/document/generators";
import { isMarkovChain } from "@/document/markovChain";
import { parseProbability } from "@/document/numbers";
import type { Drawing } from "@/document/types";
import { CommandButton } from "@/session/controls/CommandButton";
import { CommandMenu } from "@/session/controls/CommandMenu";
import { Slider } from "@/session/controls/Slider";
import { Slot } from "@/session/controls/Slot";
import { TextField } from "@/session/controls/TextField";
import { setDiscount, setDiscountValue, useEditor } from "@/session/editor";
import { useAlgorithm, useIsMarkovChain } from "@/session/methods";
import { usePermission } from "@/session/permissions";
import { hasChoices } from "@/session/results/elementResults";
import { type SolveResult, useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { setValueSource, useView, type ValueSource } from "@/session/view/view";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { layerCommands } from "./feature";

/** The bottom bar: the value source, the discount, playback and the view controls. */
export function ValuesBar() {
  const { playLabel = "Sweep" } = useAlgorithm();
  const isChain = useIsMarkovChain();
  const canEdit = usePermission("edit");
  const hasRules = useEditor(({ drawing }) => hasSourceText(drawing));
  const hasRuns = useEditor(({ drawing }) => hasTransitions(drawing));
  return (
    <div className="card bar values-bar" data-covers="bottom" data-compact={isChain && !canEdit}>
      <ValueSourceOrModelClass />
      {!isChain && <DiscountControl />}
      {isChain && canEdit && (
        <span className="discount muted">Add a reward or an action to see values.</span>
      )}
      {hasRuns && (
        <fieldset className="bar-group" aria-label="Steps">
          <CommandButton id="previous-step" />
          <CommandButton id="play" text={playLabel} />
          <CommandButton id="next-step" />
        </fieldset>
      )}
      <div className="bar-group view-controls">
        {hasRules && <CommandButton id="state-charts" />}
        {hasRuns && <CommandMenu label="Layers" icon={Layers} sections={[layerCommands]} />}
        <CommandButton id="zoom-out" className="for-widest-bars" />
        <CommandButton id="zoom-in" className="for-widest-bars" />
        <CommandButton id="fit" />
      </div>
    </div>
  );
}

/** A model without a choice of actions has one policy, so a label replaces the switch. */
function ValueSourceOrModelClass() {
  const modelClass = useEditor(({ drawing }) => describeModelWithoutChoices(drawing));
  if (modelClass === undefined) return <ValueSourceSwitch />;
  return <strong className="model-class">{modelClass}</strong>;
}

function describeModelWithoutChoices(drawing: Drawing): string | undefined {
  if (isMarkovChain(drawing)) return "Markov chain";
  if (!hasTransitions(drawing)) return "No transitions yet";
  // A generated model has no states until its first expansion arrives.
  if (hasChoices(drawing) || drawing.states.length === 0) return undefined;
  return drawing.actions.some(({ name }) => name)
    ? "One action per state"
    : "Markov reward process";
}

function isUniformPolicy(result: SolveResult | null): boolean {
  return Boolean(result?.solution?.policy.uniform && hasChoices(result.request.drawing));
}

export function ValueSourceSwitch() {
  const session = useSession();
  const activeSource = useView((view) => view.valueSource);
  const isUniform = useSolver(({ result }) => isUniformPolicy(result));
  const isMinimizing = useEditor((editor) => editor.drawing.objective === "min");
  const renderOption = (valueSource: ValueSource, label: string, note: string | false) => (
    <button
      type="button"
      className="button"
      aria-pressed={valueSource === activeSource}
      onClick={() => setValueSource(session, valueSource)}
    >
      {label} {note && <small>{note}</small>}
    </button>
  );
  return (
    <fieldset className="bar-group" aria-label="Values shown">
      {renderOption("policy", "This policy", isUniform && "uniform")}
      {renderOption("optimal", "Optimal", isMinimizing && "min")}
    </fieldset>
  );
}

export function DiscountControl() {
  const session = useSession();
  const discount = useEditor((editor) => editor.drawing.discount);
  const parsedDiscount = useSolver(({ result }) => result?.solution?.weights?.discount.value);
  return (
    <div className="discount">
      <var aria-hidden>γ</var>
      <div className="marked-slider">
        <Slider
          label="Discount slider"
          value={parseProbability(discount) ?? parsedDiscount ?? 0}
          onChange={(hundredths) => setDiscountValue(session, String(hundredths / 100), "discount")}
        />
        <LazyBoundary contentName="The thresholds" className="visually-hidden">
          <Slot name="discountSlider" />
        </LazyBoundary>
      </div>
      <TextField
        label="Discount"
        numberTarget={{ path: ["discount"] }}
        permission="experiment"
        className="number"
        value={discount}
        onCommit={(text) => setDiscount(session, text)}
      />
    </div>
  );
}
