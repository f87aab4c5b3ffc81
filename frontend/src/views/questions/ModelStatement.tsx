import { useMemo } from "react";
import { getCells, hasListedTransitions, isDrawnAsCells } from "@/document/generators";
import { isMarkovChain } from "@/document/markovChain";
import { canBeDrawn, isTooDense } from "@/document/size";
import type { Drawing } from "@/document/types";
import type { ElementAnnotations, Layers } from "@/scene/annotations";
import { buildScene } from "@/scene/build";
import { Figure } from "@/scene/Figure";
import { expandBox, formatViewBox } from "@/scene/geometry/box";
import { GridFigure } from "@/scene/grid/GridFigure";
import { getGridBounds } from "@/scene/grid/geometry";
import { describeMoves } from "@/scene/grid/movesCaption";
import { buildTiles } from "@/scene/grid/tiles";
import { fitToNarrowScreen } from "@/scene/narrowScreen";
import type { Scene } from "@/scene/types";
import { buildAnnotations } from "@/session/results/annotations";
import { getOwn, hasChoices } from "@/session/results/elementResults";
import { formatProbability } from "@/shared/numbers";
import { ParameterValues } from "./ParameterValues";
import { TransitionList } from "./TransitionList";
import type { Worksheet } from "./worksheet";

const MAX_DRAWN_CELLS = 400;
/** Labels are illegible below this scale, so a narrow screen scrolls the figure instead. */
const MIN_SCALE = 0.45;

/** The model's inputs: transitions, rewards, discount and policy. It shows no values. */
export function ModelStatement({ worksheet }: { worksheet: Worksheet }) {
  const { drawing, formulas, source_text: sourceText } = worksheet;
  const modelHasChoices = hasChoices(drawing);
  const showsPolicy = modelHasChoices && worksheet.about_policy;
  const annotations = useMemo(
    () => buildInputAnnotations(worksheet, showsPolicy),
    [worksheet, showsPolicy],
  );
  const isDrawable = isDrawnAsCells(drawing)
    ? drawing.states.length <= MAX_DRAWN_CELLS
    : hasListedTransitions(drawing) && canBeDrawn(drawing) && !isTooDense(drawing);
  const layers = useMemo(
    () => ({ probabilities: true, rewards: true, values: false, q: false, policy: showsPolicy }),
    [showsPolicy],
  );
  const hasGraph = worksheet.about_model && isDrawable && !isDrawnAsCells(drawing);
  const scene = useMemo(
    () =>
      hasGraph
        ? buildScene(fitToNarrowScreen(drawing, { layers }), annotations, layers)
        : undefined,
    [hasGraph, drawing, annotations, layers],
  );
  // The drawing of recorded episodes is their estimated model, which a question may ask for.
  if (!worksheet.about_model) return null;
  return (
    <section className="card model-statement" aria-label="The model">
      {isDrawable && <ModelFigure {...{ drawing, annotations, layers, scene }} />}
      <p>
        {isMarkovChain(drawing) ? (
          "This is a Markov chain."
        ) : (
          <>
            The discount is{" "}
            <strong>γ = {formulas.get(drawing.discount)?.text ?? drawing.discount}</strong>.
          </>
        )}
        <ParameterValues worksheet={worksheet} />
        {modelHasChoices &&
          drawing.objective === "min" &&
          " The rewards are costs: less is better."}
        {showsPolicy && " π is the probability that the policy takes an action."}
        {drawing.states.some(({ reward }) => reward) &&
          " A state’s own reward R is collected at every visit, at a terminal state too."}
      </p>
      {sourceText && <pre className="rules-text">{sourceText}</pre>}
      <TransitionList
        worksheet={worksheet}
        annotations={annotations}
        showsPolicy={showsPolicy}
        // The figure truncates long formulas, and a label that is far from its arrow can be misread.
        open={!scene || formulas.size > 0 || scene.labels.some(({ leader }) => leader)}
      />
    </section>
  );
}

interface ModelFigureProps {
  readonly drawing: Drawing;
  readonly annotations: ElementAnnotations;
  readonly layers: Layers;
  /** Undefined for a grid. */
  readonly scene: Scene | undefined;
}

function ModelFigure({ drawing, annotations, layers, scene }: ModelFigureProps) {
  const grid = getCells(drawing);
  const bounds = grid ? getGridBounds(grid) : scene?.bounds;
  if (!bounds) return null;
  const viewBox = expandBox(bounds, 16);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <figure className="model-figure" tabIndex={0} aria-label="Diagram of the model">
      <div inert>
        <svg
          viewBox={formatViewBox(viewBox)}
          style={{ minWidth: viewBox.width * MIN_SCALE, maxWidth: viewBox.width }}
          aria-hidden="true"
        >
          {scene && <Figure scene={scene} selection={new Set()} />}
          {grid && (
            <GridFigure
              spec={grid}
              tiles={buildTiles(grid, drawing, annotations, layers)}
              detail="all"
              movesCaption={describeMoves(grid, drawing, annotations.formulas)}
            />
          )}
        </svg>
      </div>
    </figure>
  );
}

/** Omits the policy unless `showsPolicy`, since it may be optimal and so reveal an answer. */
function buildInputAnnotations(
  { drawing, weights, formulas }: Worksheet,
  showsPolicy: boolean,
): ElementAnnotations {
  const names = new Map(drawing.states.map(({ id, name }) => [id, name]));
  const buildEntries = (id: string, probability?: Worksheet["weights"]["discount"]) =>
    probability
      ? [[id, { text: formatProbability(probability), value: probability.value }] as const]
      : [];
  return {
    ...buildAnnotations(null, "policy", 0),
    formulas,
    policy: new Map(
      (showsPolicy ? drawing.actions : []).flatMap(({ id, state, name }) =>
        buildEntries(id, getOwn(getOwn(weights.policy, names.get(state) ?? ""), name)),
      ),
    ),
    probabilities: new Map(
      drawing.outcomes.flatMap(({ id }, index) => buildEntries(id, weights.transitions[index])),
    ),
  };
}
