import { getComplement, parseProbability, rebalanceProbabilities } from "@/document/numbers";
import { setPolicy, setUniformPolicy } from "@/document/policy";
import type { Action, Id, NumberLiteral } from "@/document/types";
import { Name } from "@/scene/Name";
import { Slider } from "@/session/controls/Slider";
import { TextField } from "@/session/controls/TextField";
import { applyViewerEdit, setSelection } from "@/session/editor";
import { useIsMarkovChain } from "@/session/methods";
import type { ElementResults } from "@/session/results/elementResults";
import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { ValueSymbol } from "@/shared/Symbols";

interface Props {
  state: Id;
  actions: readonly Action[];
  results: ElementResults | null;
}

/** One row per action, with its q-value and either its policy probability or a "best" badge. */
export function PolicyFields({ state, actions, results }: Props) {
  const session = useSession();
  const valueSource = useView((view) => view.valueSource);
  const isChain = useIsMarkovChain();
  const isUniform = actions.every(({ weight }) => !weight);
  const getWeightText = ({ weight }: Action) => (isUniform ? `1/${actions.length}` : weight || "0");
  const getSliderValue = (action: Action) =>
    parseProbability(getWeightText(action)) ?? results?.policy.get(action.id)?.value ?? 0;

  function setWeights(weights: readonly NumberLiteral[], mergeKey?: string) {
    const weightByAction = new Map(actions.map(({ id }, index) => [id, weights[index] ?? ""]));
    applyViewerEdit(session, (drawing) => setPolicy(drawing, state, weightByAction), mergeKey);
  }

  function commitWeight(action: Action, weight: NumberLiteral) {
    // With two actions, the other gets the complement. With more, the other weights are unchanged.
    const complement = actions.length === 2 ? getComplement(weight || "0") : undefined;
    setWeights(
      actions.map((other) => (other === action ? weight : (complement ?? getWeightText(other)))),
    );
  }

  const isAdjustable = valueSource === "policy" && (actions.length > 1 || !isUniform);
  return (
    <>
      {isAdjustable && <p className="muted">Policy: the probability of each action</p>}
      <div className="policy">
        {actions.map((action, index) => {
          const name = action.name || "no action";
          return (
            <div key={action.id} className="policy-row">
              <button
                type="button"
                className="link"
                title={name}
                onClick={() => setSelection(session, [action.id])}
              >
                <Name name={name} />
              </button>
              {isAdjustable ? (
                <div className="action-weight">
                  <Slider
                    label={`Policy slider for ${name}`}
                    value={getSliderValue(action)}
                    onChange={(hundredths) =>
                      setWeights(
                        rebalanceProbabilities(actions.map(getSliderValue), index, hundredths),
                        action.id,
                      )
                    }
                  />
                  <TextField
                    label={`Policy for ${name}`}
                    numberTarget={action.weight ? { id: action.id, field: "weight" } : undefined}
                    permission="experiment"
                    className="number"
                    value={getWeightText(action)}
                    onCommit={(weight) => commitWeight(action, weight)}
                  />
                </div>
              ) : (
                <div>{results?.best.has(action.id) && <span className="badge">best</span>}</div>
              )}
              {!isChain && (
                <span className="q">
                  <ValueSymbol letter="q" valueSource={valueSource} /> ={" "}
                  {results ? (
                    <FormattedNumber quantity={results.q.get(action.id)} column={results.q} />
                  ) : (
                    "?"
                  )}
                </span>
              )}
            </div>
          );
        })}
      </div>
      {isAdjustable && !isUniform && (
        <button
          type="button"
          className="link muted"
          onClick={() =>
            applyViewerEdit(session, (drawing) => setUniformPolicy(drawing, new Set([state])))
          }
        >
          Back to uniform
        </button>
      )}
    </>
  );
}
