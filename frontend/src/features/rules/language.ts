/** Highlighting and completion for the editor of a source text. */

import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { StreamLanguage, type StringStream } from "@codemirror/language";
import { tagHighlighter, tags } from "@lezer/highlight";
import { getSourceText } from "@/document/generators";
import type { Drawing } from "@/document/types";
import type { Syntax } from "./syntax";

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const NAME_AT_START = new RegExp(`^${NAME.source}`, "u");
const NAME_AT_END = new RegExp(`${NAME.source}$`, "u");
/** These kinds of name are written in quotes, outside expressions. */
const QUOTED_KINDS = ["label", "rewards"];

function readToken(syntax: Syntax, stream: StringStream): string | null {
  if (stream.match(syntax.commentMarker)) {
    stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\d+(\.\d+)?(e[+-]?\d+)?%?/i)) return "number";
  if (stream.match(/^"[^"]*"/)) return null;
  if (!stream.match(NAME_AT_START)) {
    stream.next();
    return null;
  }
  const word = stream.current();
  const isFirstWord = stream.string.slice(0, stream.start).trim() === "";
  if (isFirstWord && syntax.statements.some(([keyword]) => keyword === word)) return "keyword";
  if (syntax.keywords.includes(word)) return "keyword";
  const isCallable = [syntax.functions, syntax.distributions].some((each) =>
    Object.hasOwn(each, word),
  );
  return isCallable ? "typeName" : null;
}

export function createLanguage(syntax: Syntax): StreamLanguage<unknown> {
  return StreamLanguage.define({
    token: (stream) => readToken(syntax, stream),
    languageData: { commentTokens: { line: syntax.commentMarker } },
  });
}

export const rulesHighlighter = tagHighlighter([
  { tag: tags.keyword, class: "rule-keyword" },
  { tag: tags.typeName, class: "rule-function" },
  { tag: tags.number, class: "rule-number" },
  { tag: tags.comment, class: "rule-comment" },
]);

/** Completes the word before the cursor, unless it is in a comment or is being declared. */
export function createCompletionSource(
  syntax: Syntax,
  getDrawing: () => Drawing,
): CompletionSource {
  return ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const linePrefix = line.text.slice(0, pos - line.from);
    const word = NAME_AT_END.exec(linePrefix)?.[0] ?? "";
    const precedingText = linePrefix.slice(0, linePrefix.length - word.length).trim();
    const isNewName = syntax.declarationStart.test(precedingText);
    if (linePrefix.includes(syntax.commentMarker) || isNewName || !(word || explicit)) return null;
    const options = listOptions(syntax, precedingText, getDrawing());
    // A complete name needs no list, which would take the Enter key that ends the line.
    if (!explicit && options.some(({ label }) => label === word)) return null;
    return { from: pos - word.length, options };
  };
}

/** Offers keywords at the start of a line, distributions after "~", and otherwise names. */
function listOptions(syntax: Syntax, precedingText: string, drawing: Drawing): Completion[] {
  if (precedingText.endsWith("~")) return listSignatures(syntax.distributions);
  if (precedingText === "" && !syntax.hasFreeLayout)
    return syntax.statements.map(([label, detail]) => ({ label, detail, apply: `${label} ` }));
  const keywords = syntax.hasFreeLayout ? syntax.keywords.map((label) => ({ label })) : [];
  return [...listNames(syntax, drawing), ...listSignatures(syntax.functions), ...keywords];
}

function listSignatures(signatures: Record<string, string>): Completion[] {
  return Object.entries(signatures).map(([label, detail]) => ({
    label,
    detail,
    apply: `${label}(`,
  }));
}

/** The server's names are those of the last valid text, so declarations are also read directly. */
function listNames(syntax: Syntax, drawing: Drawing): Completion[] {
  const { summary, parameters = {} } = drawing;
  const declarations = (getSourceText(drawing) ?? "").matchAll(syntax.declaration);
  const names = (summary?.names ?? []).filter(({ kind }) => !QUOTED_KINDS.includes(kind));
  const kinds = new Map<string, string>([
    ...names.map(({ name, kind }) => [name, kind] as const),
    ...Object.keys(parameters).map((name) => [name, "parameter"] as const),
    ...Array.from(declarations, ([, kind = "", name = ""]) => [name, kind] as const),
  ]);
  return Array.from(kinds, ([label, detail]) => ({ label, detail, boost: 1 }));
}
