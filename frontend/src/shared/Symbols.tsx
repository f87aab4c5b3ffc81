/** Math symbols rendered in KaTeX's italic font, without loading the KaTeX script. */

/** Renders v or q with the subscript π for policy values, or * for optimal values. */
export function ValueSymbol({
  letter,
  valueSource,
}: {
  letter: "v" | "q";
  valueSource: "policy" | "optimal";
}) {
  return (
    <span className="math">
      <var>{letter}</var>
      <sub>{valueSource === "policy" ? <var>π</var> : "∗"}</sub>
    </span>
  );
}

export function PolicyMatrixSymbol({ letter }: { letter: "P" | "R" }) {
  return (
    <span className="math">
      <var>{letter}</var>
      <sup>
        <var>π</var>
      </sup>
    </span>
  );
}
