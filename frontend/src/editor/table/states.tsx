/** The rows and columns of the States sheet. */

import { Square, SquareCheck } from "lucide-react";
import { useMemo } from "react";
import { createState } from "@/document/drawing";
import { addState, editState, validateStateName } from "@/document/states";
import type { State } from "@/document/types";
import { Name } from "@/scene/Name";
import { replaceHyphensWithMinus } from "@/scene/text/typeset";
import { applyEdit, getDrawing, useEditor } from "@/session/editor";
import { type Session, useSession } from "@/session/session";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { groupBy } from "@/shared/groupBy";
import { ValueSymbol } from "@/shared/Symbols";
import { positionNewStates } from "./edits";
import type { TableResults } from "./results";
import { BLANK_ROW_ID, type Column, type SheetContent } from "./sheet/types";

const BLANK_STATE = createState({ id: BLANK_ROW_ID, name: "" });

export function useStatesSheet({
  results,
  valueSource,
  chainTitle,
  getProblem,
}: TableResults): SheetContent<State> {
  const session = useSession();
  const { states, actions } = useEditor((editor) => editor.drawing);
  const selection = useEditor((editor) => editor.selection);
  const rows = useMemo(() => [...states, BLANK_STATE], [states]);
  const bestActionsByState = useMemo(
    () =>
      groupBy(
        actions.filter(({ id, name }) => name && results?.best.has(id)),
        ({ state }) => state,
      ),
    [actions, results],
  );
  const formatBestActions = ({ id }: State) =>
    (bestActionsByState.get(id) ?? []).map(({ name }) => name).join(", ");
  const bestColumn: Column<State> = {
    field: "best",
    label: "Best",
    kind: "name",
    getText: formatBestActions,
    render: (state) => <Name name={formatBestActions(state)} />,
  };
  return {
    label: "States",
    rows,
    columns: [
      createNameColumn(session),
      createRewardColumn(session),
      createCheckboxColumn(session, "terminal", "Terminal"),
      createCheckboxColumn(session, "start", "Start"),
      {
        field: "value",
        label: chainTitle || "Value",
        heading: chainTitle ?? <ValueSymbol letter="v" valueSource={valueSource} />,
        kind: "number",
        render: ({ id }) => (
          <FormattedNumber quantity={results?.values.get(id)} column={results?.values} />
        ),
      },
      ...(valueSource === "optimal" && chainTitle === undefined ? [bestColumn] : []),
    ],
    isSelected: ({ id }) => selection.has(id),
    getProblem,
    setCell: (drawing, { id }, field, text) =>
      (field === "name" && validateStateName(drawing, id, text)) ||
      editState(drawing, id, { [field]: text }),
  };
}

function createNameColumn(session: Session): Column<State> {
  return {
    field: "name",
    label: "State",
    kind: "name",
    getText: ({ name }) => name,
    render: ({ name }) => <Name name={name} />,
    write(state, name) {
      if (name === state.name) return;
      const error = validateStateName(getDrawing(session), state.id, name);
      if (error) return error;
      applyEdit(session, (drawing) =>
        state === BLANK_STATE
          ? positionNewStates(
              addState(drawing, createState({ name })),
              drawing.states.at(-1)?.position,
            )
          : editState(drawing, state.id, { name }),
      );
    },
  };
}

function createRewardColumn(session: Session): Column<State> {
  return {
    field: "reward",
    label: "Reward",
    kind: "number",
    getText: ({ reward }) => reward,
    getNumberTarget: ({ id }) => ({ id, field: "reward" }),
    render: ({ reward }) => replaceHyphensWithMinus(reward),
    write(state, reward) {
      if (state === BLANK_STATE) return reward ? "Name the state first." : undefined;
      applyEdit(session, (drawing) => editState(drawing, state.id, { reward }));
    },
  };
}

function createCheckboxColumn(
  session: Session,
  field: "terminal" | "start",
  label: string,
): Column<State> {
  return {
    field,
    label,
    kind: "checkbox",
    render: (state) =>
      state !== BLANK_STATE && (
        <>
          {state[field] ? <SquareCheck className="checked" /> : <Square />}
          <span className="visually-hidden">{state[field] ? "yes" : "no"}</span>
          {typeof state[field] === "string" && state[field]}
        </>
      ),
    toggle: (state) =>
      applyEdit(session, (drawing) => editState(drawing, state.id, { [field]: !state[field] })),
  };
}
