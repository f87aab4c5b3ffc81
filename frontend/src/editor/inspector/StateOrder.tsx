import { moveStateToIndex } from "@/document/order";
import { CommandButton } from "@/session/controls/CommandButton";
import { TextField } from "@/session/controls/TextField";
import { applyEdit, useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { Section } from "@/shared/Section";
import { StateLink } from "./StateLink";
import { useStatePagination } from "./useStatePagination";

function validatePosition(text: string): string | undefined {
  return /^\d+$/.test(text) ? undefined : "Type a whole number.";
}

export default function StateOrder() {
  const session = useSession();
  const states = useEditor((editor) => editor.drawing.states);
  const { rows, pager, selection } = useStatePagination(states);
  return (
    <Section title="Order of the states" aside="the rows and columns of the matrices">
      <div className="row">
        <CommandButton id="order-by-name" text="By name" className="outlined" />
        <CommandButton id="order-by-position" text="By position" className="outlined" />
      </div>
      <p className="muted">Or type a new position beside a state.</p>
      {pager}
      <ol className="order" aria-label="Order of the states">
        {rows.map(({ state, index }) => (
          <li key={state.id} data-selected={selection.has(state.id)}>
            <TextField
              label={`Position of ${state.name}`}
              className="number"
              value={String(index + 1)}
              validate={validatePosition}
              onCommit={(text) =>
                applyEdit(session, (drawing) =>
                  moveStateToIndex(drawing, state.id, Number(text) - 1),
                )
              }
            />
            <StateLink state={state} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
