import type { ElementAnnotations } from "@/scene/annotations";
import { formatSignedReward } from "@/scene/labelText";
import { Name } from "@/scene/Name";
import { groupBy } from "@/shared/groupBy";
import type { Worksheet } from "./worksheet";

/** With more actions, only the states that the questions refer to are listed. */
const MAX_LISTED_ACTIONS = 200;

interface Props {
  readonly worksheet: Worksheet;
  readonly annotations: ElementAnnotations;
  readonly showsPolicy: boolean;
  /** Expands the list initially, for when the figure does not show the complete model. */
  readonly open: boolean;
}

export function TransitionList({
  worksheet: { drawing, questions, formulas },
  annotations,
  showsPolicy,
  open,
}: Props) {
  const askedStates = new Set(questions.flatMap(({ rows }) => rows.map(({ state }) => state)));
  const listsAllStates = drawing.actions.length <= MAX_LISTED_ACTIONS;
  const names = new Map(drawing.states.map(({ id, name }) => [id, name]));
  const actions = groupBy(drawing.actions, ({ state }) => state);
  const outcomes = groupBy(drawing.outcomes, ({ action }) => action);
  const states = drawing.states.filter(({ name }) => listsAllStates || askedStates.has(name));
  const formatReward = (reward: string) => formulas.get(reward)?.text ?? formatSignedReward(reward);
  return (
    <details open={open}>
      <summary>
        {listsAllStates ? "Every transition" : "The transitions of the states asked about"}
      </summary>
      <p className="muted">
        Each transition reads: probability → next state, and its reward unless that is 0.
      </p>
      <ul className="transitions">
        {states.map(({ id, name, reward }) => (
          <li key={id}>
            <strong>
              <Name name={name} />
            </strong>
            {formatReward(reward) && ` R = ${formatReward(reward)}`}
            {!actions.has(id) && " (terminal)"}
            {actions.get(id)?.map((action) => (
              <p key={action.id}>
                <Name name={action.name} />
                {showsPolicy && ` (π = ${annotations.policy.get(action.id)?.text})`}
                {action.name && ": "}
                {outcomes.get(action.id)?.map((outcome) => (
                  <span key={outcome.id} className="outcome">
                    {
                      (
                        formulas.get(outcome.probability) ??
                        annotations.probabilities.get(outcome.id)
                      )?.text
                    }{" "}
                    → <Name name={names.get(outcome.to) ?? ""} />
                    {formatReward(outcome.reward) && `, ${formatReward(outcome.reward)}`}
                  </span>
                ))}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}
