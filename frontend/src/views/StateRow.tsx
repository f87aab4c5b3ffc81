import type { ReactNode } from "react";
import type { State } from "@/document/types";
import { getHighlightProps } from "@/editor/canvas/highlight";
import { StateLink } from "@/editor/inspector/StateLink";
import { useEditor } from "@/session/editor";

/** A table row for `state`. It shows whether the state is selected, and highlights it on hover. */
export function StateRow({ state, children }: { state: State; children: ReactNode }) {
  const selected = useEditor((editor) => editor.selection.has(state.id));
  return (
    <tr data-selected={selected} {...getHighlightProps([state.id])}>
      <th scope="row">
        <StateLink state={state} />
      </th>
      {children}
    </tr>
  );
}
