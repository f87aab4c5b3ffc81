import { createElement } from "react";
import { typesetName } from "./text/typeset";

const TAGS = { sub: "sub", super: "sup" } as const;

/** Renders a name, or a sentence containing names, as HTML with the figure's typesetting. */
export function Name({ name }: { readonly name: string }) {
  const parts = typesetName(name).map(({ text, script }) =>
    script ? createElement(TAGS[script], null, text) : text,
  );
  return createElement("bdi", null, ...parts);
}
