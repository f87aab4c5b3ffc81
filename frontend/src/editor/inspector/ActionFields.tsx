import { getById, getOutcomes, updateElement } from "@/document/drawing";
import { getCommonReward, setActionReward, validateActionName } from "@/document/transitions";
import type { Action, Drawing, Outcome } from "@/document/types";
import { TextField } from "@/session/controls/TextField";
import { applyEdit, useEditor } from "@/session/editor";
import type { ElementResults } from "@/session/results/elementResults";
import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { formatProbability } from "@/shared/numbers";
import { Section } from "@/shared/Section";
import { ValueSymbol } from "@/shared/Symbols";
import { StateLink } from "./StateLink";

interface Props {
  drawing: Drawing;
  action: Action;
  results: ElementResults | null;
}

export default function ActionFields({ drawing, action, results }: Props) {
  const session = useSession();
  const valueSource = useView((view) => view.valueSource);
  const reward = getCommonReward(drawing, action.id);
  const q = results?.q.get(action.id);
  const outcomes = getOutcomes(drawing, action.id);
  // The reward of an only outcome is the action's, which has its own field.
  const hasRewardColumn = outcomes.length > 1;

  return (
    <Section
      title={
        <>
          {action.name ? "Action of " : "Transitions from "}
          <StateLink state={getById(drawing.states, action.state)} />
        </>
      }
      aside={
        q && (
          <span>
            <ValueSymbol letter="q" valueSource={valueSource} /> ={" "}
            <FormattedNumber quantity={q} column={results?.q} />
          </span>
        )
      }
    >
      <div className="name-and-reward">
        <TextField
          label="Name of the action"
          placeholder="no action"
          value={action.name}
          validate={(name) => validateActionName(drawing, action.id, name)}
          onCommit={(name) =>
            applyEdit(session, (current) => updateElement(current, "actions", action.id, { name }))
          }
        />
        <span className="muted">Reward</span>
        <TextField
          label="Reward of the action"
          numberTarget={reward === undefined ? undefined : { id: action.id, field: "reward" }}
          className="number"
          placeholder={reward === undefined ? "varies" : "0"}
          value={reward ?? ""}
          onCommit={(text) =>
            applyEdit(session, (current) => setActionReward(current, action.id, text))
          }
        />
      </div>
      <div className="outcomes-frame">
        <table className="outcomes">
          <thead>
            <tr>
              <th>Next state</th>
              <th>Probability</th>
              {hasRewardColumn && <th>Reward</th>}
            </tr>
          </thead>
          <tbody>
            {outcomes.map((outcome) => (
              <OutcomeRow key={outcome.id} {...{ drawing, outcome, results, hasRewardColumn }} />
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

interface OutcomeRowProps extends Omit<Props, "action"> {
  outcome: Outcome;
  hasRewardColumn: boolean;
}

function OutcomeRow({ drawing, outcome, results, hasRewardColumn }: OutcomeRowProps) {
  const session = useSession();
  const selected = useEditor((editor) => editor.selection.has(outcome.id));
  const target = getById(drawing.states, outcome.to);
  const resolvedProbability = results?.probabilities.get(outcome.id);
  const updateOutcome = (fields: Partial<Outcome>) =>
    applyEdit(session, (current) => updateElement(current, "outcomes", outcome.id, fields));
  return (
    <tr data-selected={selected}>
      <th scope="row">
        <StateLink state={target} />
      </th>
      <td>
        <TextField
          label={`Probability of reaching ${target.name}`}
          numberTarget={{ id: outcome.id, field: "probability" }}
          className="number"
          placeholder={
            resolvedProbability && !outcome.probability
              ? formatProbability(resolvedProbability)
              : "rest"
          }
          value={outcome.probability}
          onCommit={(probability) => updateOutcome({ probability })}
        />
      </td>
      {hasRewardColumn && (
        <td>
          <TextField
            label={`Reward on reaching ${target.name}`}
            numberTarget={{ id: outcome.id, field: "reward" }}
            className="number"
            placeholder="0"
            value={outcome.reward}
            onCommit={(reward) => updateOutcome({ reward })}
          />
        </td>
      )}
    </tr>
  );
}
