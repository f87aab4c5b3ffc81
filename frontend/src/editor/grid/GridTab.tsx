import { useState } from "react";
import { listRemovedContents, resizeGrid, setReward } from "@/document/grid/edits";
import { getGridReward, getGridSize, getWind, hasCellKind, hasSlip } from "@/document/grid/spec";
import type { GridSpec } from "@/document/types";
import { CommandButton } from "@/session/controls/CommandButton";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { TextField } from "@/session/controls/TextField";
import { usePermission } from "@/session/permissions";
import { type Session, useSession } from "@/session/session";
import { capitalize } from "@/shared/capitalize";
import { Section } from "@/shared/Section";
import { requestSpecChange, useOptimisticSpec } from "./changeQueue";
import { NumberSetting, SelectSetting } from "./Setting";

/** A file may hold a larger grid, but each edit of one is slow to expand. */
const MAX_SIDE_LENGTH = 60;

const CELL_KINDS = ["goal", "pit", "target", "penalty", "cliff"] as const;

interface Resize {
  readonly before: GridSpec;
  readonly after: GridSpec;
}

function updateSpecFields(session: Session, fields: Partial<GridSpec>): void {
  requestSpecChange(session, (spec) => ({ ...spec, ...fields }));
}

export default function GridTab() {
  const spec = useOptimisticSpec();
  if (!spec) return null;
  return (
    <>
      <SizeSection spec={spec} />
      <MovesSection spec={spec} />
      <RewardsSection spec={spec} />
      <EditorOnly>
        <Section title="Transitions">
          <p className="muted">
            Convert the grid to edit its transitions one by one. After that, only Undo restores the
            grid.
          </p>
          <div className="row">
            <CommandButton
              id="detach-generator"
              text="Convert to states and transitions"
              className="outlined"
            />
          </div>
        </Section>
      </EditorOnly>
    </>
  );
}

function validateSideLength(text: string): string | undefined {
  const isValid = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_SIDE_LENGTH;
  return isValid ? undefined : `Type a whole number from 1 to ${MAX_SIDE_LENGTH}.`;
}

function SizeSection({ spec }: { spec: GridSpec }) {
  const session = useSession();
  const [lastResize, setLastResize] = useState<Resize>();
  const currentResize = lastResize?.after.map.join() === spec.map.join() ? lastResize : undefined;
  function resizeSide(key: "rows" | "columns", length: number) {
    const size = { ...getGridSize(spec), [key]: length };
    const resize = (current: GridSpec) => resizeGrid(current, size.rows, size.columns);
    // Consecutive resizes are reported together, so that the second does not hide the first's loss.
    const { before, after } = currentResize ?? { before: spec, after: spec };
    setLastResize({
      before: listRemovedContents(before, after).length > 0 ? before : spec,
      after: resize(spec),
    });
    requestSpecChange(session, resize);
  }
  const renderSizeField = (key: "rows" | "columns", label: string) => (
    <NumberSetting
      name={label}
      label={label}
      value={String(getGridSize(spec)[key])}
      validate={validateSideLength}
      onCommit={(text) => resizeSide(key, Number(text))}
    />
  );
  return (
    <Section title="Size">
      <div className="settings">
        {renderSizeField("rows", "Rows")}
        {renderSizeField("columns", "Columns")}
      </div>
      {currentResize && <ResizeReport {...currentResize} />}
      <SelectSetting
        label="Name the cells"
        value={spec.names ?? "row_column"}
        options={[
          ["row_column", "r1c1, from the top left"],
          ["x_y", "(1,1), from the bottom left"],
          ["index", "0, 1, 2, row by row"],
        ]}
        onChange={(names) => updateSpecFields(session, { names })}
      />
    </Section>
  );
}

function ResizeReport({ before, after }: Resize) {
  const session = useSession();
  const { map, jumps, cell_rewards, wind } = before;
  const removed = listRemovedContents(before, after);
  if (removed.length === 0) return null;
  return (
    <div className="callout row" role="alert">
      <span>Resizing removed {new Intl.ListFormat("en-GB").format(removed)}.</span>
      <button
        type="button"
        className="button outlined"
        onClick={() => updateSpecFields(session, { map, jumps, cell_rewards, wind })}
      >
        Restore the size
      </button>
    </div>
  );
}

function MovesSection({ spec }: { spec: GridSpec }) {
  const session = useSession();
  return (
    <Section title="Moves">
      <div className="settings">
        <NumberSetting
          name="Slip"
          label="Slip"
          numberTarget={{ path: ["grid", "slip"] }}
          value={String(spec.slip ?? 0)}
          onCommit={(slip) => updateSpecFields(session, { slip: slip || undefined })}
        />
        <label className="check">
          <input
            type="checkbox"
            disabled={!usePermission("edit")}
            checked={spec.stay ?? false}
            onChange={({ target }) => updateSpecFields(session, { stay: target.checked })}
          />
          “Stay” is an action
        </label>
      </div>
      {hasSlip(spec) && (
        <SelectSetting
          label="A slip goes"
          value={spec.slip_to ?? "sides"}
          options={[
            ["sides", "to either side"],
            ["any", "in a random direction"],
          ]}
          onChange={(slip_to) => updateSpecFields(session, { slip_to })}
        />
      )}
      <p className="muted">
        {spec.slip_to === "any"
          ? "Slip is the probability that a move is replaced by a random one, which may be the intended move."
          : "Slip is the probability that a move goes sideways, half to each side: 0.2 in Russell and Norvig’s world, 2/3 on FrozenLake."}
      </p>
      <SelectSetting
        label="Directions"
        value={spec.moves ?? "four"}
        options={[
          ["four", "four"],
          ["king", "eight: king’s moves"],
        ]}
        onChange={(moves) => updateSpecFields(session, { moves })}
      />
      <WindSetting spec={spec} />
    </Section>
  );
}

function WindSetting({ spec }: { spec: GridSpec }) {
  const session = useSession();
  const { columns } = getGridSize(spec);
  const splitStrengths = (text: string) => text.split(/[\s,;]+/).filter(Boolean);
  function validateWind(text: string): string | undefined {
    const strengths = splitStrengths(text);
    const isValid = strengths.length === columns && strengths.every((each) => /^-?\d+$/.test(each));
    return isValid || text === ""
      ? undefined
      : `Type ${columns} whole numbers, one for each column.`;
  }
  return (
    <div className="setting">
      <span aria-hidden>Wind: the cells that each column pushes a move up</span>
      <TextField
        label="Wind"
        placeholder={Array(columns).fill(0).join(" ")}
        value={getWind(spec).join(" ")}
        validate={validateWind}
        onCommit={(text) =>
          updateSpecFields(session, { wind: text ? splitStrengths(text).map(Number) : undefined })
        }
      />
    </div>
  );
}

function RewardsSection({ spec }: { spec: GridSpec }) {
  const session = useSession();
  const renderRewardField = (key: "step" | (typeof CELL_KINDS)[number]) => {
    const name = capitalize(key);
    return (
      <NumberSetting
        key={key}
        name={name}
        label={`${name} reward`}
        numberTarget={{ path: ["grid", "rewards", key] }}
        value={getGridReward(spec, key)}
        onCommit={(text) =>
          requestSpecChange(session, (current) => setReward(current, key, text || "0"))
        }
      />
    );
  };
  return (
    <Section title="Rewards" aside="each replaces the step reward">
      <div className="settings">
        {renderRewardField("step")}
        <NumberSetting
          name="Bump"
          label="Bump reward"
          numberTarget={{ path: ["grid", "rewards", "bump"] }}
          placeholder="as step"
          value={String(spec.rewards?.bump ?? "")}
          onCommit={(text) =>
            requestSpecChange(session, (current) => setReward(current, "bump", text))
          }
        />
        {CELL_KINDS.filter((kind) => hasCellKind(spec, kind)).map(renderRewardField)}
      </div>
      {(hasCellKind(spec, "goal") || hasCellKind(spec, "pit")) && (
        <TerminalRewardSetting spec={spec} />
      )}
    </Section>
  );
}

function TerminalRewardSetting({ spec }: { spec: GridSpec }) {
  const session = useSession();
  return (
    <>
      <SelectSetting
        label="Goals and pits pay"
        value={spec.goals_pay ?? "on_entry"}
        options={[
          ["on_entry", "on entry"],
          ["as_value", "as their own value"],
        ]}
        onChange={(goals_pay) => updateSpecFields(session, { goals_pay })}
      />
      <p className="muted">
        {spec.goals_pay === "as_value"
          ? "A goal is worth its reward, and the move into it is an ordinary step."
          : "The move into a goal pays its reward, and the goal itself is worth 0."}
      </p>
    </>
  );
}
