import { type Line, SCRIPT_SCALE, type Span } from "../text/types";

/** The offset from the vertical center of a line's capitals to its baseline. */
const BASELINE_OFFSET_EM = 0.36;
const SCRIPT_SHIFT_EM = { sub: 0.22, super: -0.38 };

/** A lone letter in a formula is a variable. Longer names stay upright, as function names do. */
const VARIABLE = /((?<!\p{L})[\p{Ll}\p{Lu}](?!\p{L}))/u;

function italicizeVariables(text: string) {
  return text.split(VARIABLE).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <tspan key={index} fontStyle="italic">
        {part}
      </tspan>
    ),
  );
}

function getBaselineShift(span: Span | undefined): number {
  return span?.script ? SCRIPT_SHIFT_EM[span.script] : 0;
}

/**
 * Subscripts and superscripts use `dy`, since not all browsers and editors support
 * `baseline-shift`.
 */
export function Lines({ lines }: { readonly lines: readonly Line[] }) {
  return lines.map(({ spans, size, y }) => (
    <text key={y} y={y + size * BASELINE_OFFSET_EM} fontSize={size}>
      {spans.map((span, index) => (
        <tspan
          key={index}
          className={span.role}
          fontSize={span.script && size * SCRIPT_SCALE}
          dy={(getBaselineShift(span) - getBaselineShift(spans[index - 1])) * size || undefined}
        >
          {span.tex ? italicizeVariables(span.text) : span.text}
        </tspan>
      ))}
    </text>
  ));
}
