import { getActions } from "@/document/drawing";
import { removeJump, setCellReward, setJump } from "@/document/grid/edits";
import {
  type Cell,
  formatAddress,
  getCellKind,
  getGridReward,
  getKindReward,
  getStateName,
  listCells,
  parseAddress,
} from "@/document/grid/spec";
import type { Drawing, GridSpec, State } from "@/document/types";
import { EditorOnly } from "@/session/controls/EditorOnly";
import type { ElementResults } from "@/session/results/elementResults";
import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { Section } from "@/shared/Section";
import { ValueSymbol } from "@/shared/Symbols";
import { PolicyFields } from "../inspector/PolicyFields";
import { requestSpecChange, useOptimisticSpec } from "./changeQueue";
import { NumberSetting } from "./Setting";

interface Props {
  drawing: Drawing;
  state: State;
  results: ElementResults | null;
}

/** The inspector of a grid cell. All fields except the policy edit the grid specification. */
export default function CellFields({ drawing, state, results }: Props) {
  const spec = useOptimisticSpec();
  const valueSource = useView((view) => view.valueSource);
  const { grid } = drawing;
  const cell =
    grid && listCells(grid).find((candidate) => getStateName(grid, candidate) === state.name);
  const actions = getActions(drawing, state.id);
  const value = results?.values.get(state.id);
  return (
    <Section
      title={`Cell ${state.name}`}
      aside={
        value && (
          <span>
            <ValueSymbol letter="v" valueSource={valueSource} /> ={" "}
            <FormattedNumber quantity={value} column={results?.values} />
          </span>
        )
      }
    >
      {spec && cell && <CellRewards spec={spec} cell={cell} />}
      {actions.length > 0 && <PolicyFields state={state.id} actions={actions} results={results} />}
    </Section>
  );
}

function CellRewards({ spec, cell }: { spec: GridSpec; cell: Cell }) {
  const session = useSession();
  const jump = spec.jumps?.[formatAddress(cell)];
  const defaultReward =
    getKindReward(spec, getCellKind(spec, cell) ?? "floor") ?? getGridReward(spec, "step");
  return (
    <>
      <NumberSetting
        name="Reward for arriving here"
        label="Reward for arriving here"
        numberTarget={{ path: ["grid", "cell_rewards", formatAddress(cell)] }}
        placeholder={defaultReward}
        value={String(spec.cell_rewards?.[formatAddress(cell)] ?? "")}
        onCommit={(text) =>
          requestSpecChange(session, (current) => setCellReward(current, cell, text))
        }
      />
      {jump && (
        <>
          <NumberSetting
            name={`Reward for the jump to ${getStateName(spec, parseAddress(jump.to))}`}
            label="Reward for the jump"
            numberTarget={{ path: ["grid", "jumps", formatAddress(cell), "reward"] }}
            value={String(jump.reward ?? getGridReward(spec, "step"))}
            onCommit={(text) =>
              requestSpecChange(session, (current) =>
                setJump(current, cell, parseAddress(jump.to), text || "0"),
              )
            }
          />
          <EditorOnly>
            <button
              type="button"
              className="link muted"
              onClick={() => requestSpecChange(session, (current) => removeJump(current, cell))}
            >
              Remove the jump
            </button>
          </EditorOnly>
        </>
      )}
    </>
  );
}
