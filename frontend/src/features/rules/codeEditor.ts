/**
 * Binds CodeMirror to a session. The drawing holds the text, and the session's history is the only
 * one, so that Undo and autosave treat rules like any other edit.
 */

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { getSourceText, setSourceText } from "@/document/generators";
import type { Drawing } from "@/document/types";
import { applyEdit, editorSlice, endMerging, getDrawing, redo, undo } from "@/session/editor";
import { solverSlice } from "@/session/results/solver";
import type { Session } from "@/session/session";
import { createCompletionSource, createLanguage, rulesHighlighter } from "./language";
import type { Syntax } from "./syntax";
import { computeChange, getSpanRange } from "./textRanges";

/** A pause in typing of this length starts a new undo step. */
const UNDO_GROUP_DELAY_MS = 1000;

/** Marks a transaction that copies the drawing's text into the editor. */
const EXTERNAL_CHANGE = Annotation.define<true>();

/** Mounts the editor in `parent`. Returns the function that removes it. */
export function attachCodeEditor(
  session: Session,
  parent: HTMLElement,
  syntax: Syntax,
  isReadOnly: boolean,
) {
  const view = new EditorView({
    parent,
    doc: getEditorText(getDrawing(session)),
    extensions: buildExtensions(session, syntax, isReadOnly),
  });
  const unsubscribers = [
    editorSlice.subscribe(session, ({ drawing }, previous) => {
      if (getSourceText(drawing) !== getSourceText(previous.drawing))
        showText(view, getEditorText(drawing));
    }),
    solverSlice.subscribe(session, ({ result }, previous) => {
      if (result !== previous.result) showProblems(session, view);
    }),
  ];
  showProblems(session, view);
  return () => {
    for (const unsubscribe of unsubscribers) unsubscribe();
    view.destroy();
  };
}

/** CodeMirror's offsets count every line break as one character. */
function getEditorText(drawing: Drawing): string {
  return (getSourceText(drawing) ?? "").replace(/\r\n?/g, "\n");
}

function buildExtensions(session: Session, syntax: Syntax, isReadOnly: boolean): Extension {
  const bindHistoryKey = (key: string, command: typeof undo) => ({
    key,
    run: () => {
      command(session);
      return true;
    },
  });
  return [
    EditorView.cspNonce.of(document.querySelector<HTMLElement>("style[nonce]")?.nonce ?? ""),
    EditorState.readOnly.of(isReadOnly),
    EditorView.contentAttributes.of({ "aria-label": syntax.label }),
    EditorView.lineWrapping,
    lineNumbers(),
    bracketMatching(),
    createLanguage(syntax),
    syntaxHighlighting(rulesHighlighter),
    autocompletion({
      icons: false,
      override: [createCompletionSource(syntax, () => getDrawing(session))],
    }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      bindHistoryKey("Mod-z", undo),
      bindHistoryKey("Mod-Shift-z", redo),
      bindHistoryKey("Mod-y", redo),
      ...defaultKeymap,
    ]),
    EditorView.updateListener.of(createChangeListener(session)),
  ];
}

function createChangeListener(session: Session): (update: ViewUpdate) => void {
  let lastChangeTime = 0;
  return ({ docChanged, transactions, state, startState }) => {
    if (!docChanged || transactions.some((each) => each.annotation(EXTERNAL_CHANGE))) return;
    const isNewStep =
      Date.now() - lastChangeTime > UNDO_GROUP_DELAY_MS || state.doc.lines !== startState.doc.lines;
    if (isNewStep) endMerging(session);
    lastChangeTime = Date.now();
    applyEdit(session, (drawing) => setSourceText(drawing, state.doc.toString()), "rules");
  };
}

function showText(view: EditorView, text: string): void {
  const currentText = view.state.doc.toString();
  if (text === currentText) return;
  const changes = computeChange(currentText, text);
  view.dispatch({
    changes,
    selection: { anchor: changes.from + changes.insert.length },
    annotations: EXTERNAL_CHANGE.of(true),
  });
}

/** Until the result for the current text arrives, the previous marks move with the edits. */
function showProblems(session: Session, view: EditorView): void {
  const { result } = solverSlice.get(session);
  const text = view.state.doc.toString();
  if (!result || getEditorText(result.request.drawing) !== text) return;
  const diagnostics = result.problems.flatMap(({ span, message }) =>
    span ? [{ ...getSpanRange(text, span), message, severity: "error" as const }] : [],
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
