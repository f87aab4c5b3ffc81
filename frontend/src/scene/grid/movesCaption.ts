import { hasSlip } from "@/document/grid/spec";
import type { Drawing, GridSpec } from "@/document/types";
import type { Formulas } from "../annotations";

/** Describes the slip and king's moves, which no cell shows. Returns "" for plain moves. */
export function describeMoves(spec: GridSpec, { parameters }: Drawing, formulas: Formulas): string {
  const literal = String(spec.slip);
  const slip = parameters?.[literal]?.value ?? formulas.get(literal)?.text ?? literal;
  const direction = spec.slip_to === "any" ? "in a random direction" : "sideways";
  const slipText = `A move slips ${direction} with probability ${slip}`;
  return [spec.moves === "king" && "King’s moves", hasSlip(spec) && slipText]
    .filter(Boolean)
    .join(". ");
}
