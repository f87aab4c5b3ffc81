import "./definition.css";
import type { Definition } from "@/api/types";
import { CopyButton } from "@/shared/CopyButton";
import { Formula } from "./Formula";

/** A dialog body of formulas grouped under headings, with a button that copies their LaTeX. */
export function FormulaSections({
  definition,
  error,
}: {
  definition?: Definition;
  error: Error | null;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="sheet-body definition" tabIndex={0}>
      {!definition && <p className="callout">{error?.message ?? "Writing…"}</p>}
      {definition && (
        <CopyButton contentName="LaTeX" className="outlined" getText={() => definition.latex} />
      )}
      {definition?.parts.map(({ heading, formulas }) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <div className="formulas">
            {formulas.map((tex) => (
              <Formula key={tex} tex={tex} />
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
