import { type Curve, formatPoint, shortenCurve, toSvgPath } from "../geometry/curve";
import { getAngle, offsetByAngle } from "../geometry/point";

/** A curve with a notched arrowhead. The stroke ends at the notch, so that the tip stays sharp. */
export function ArrowLine({ curve, width }: { readonly curve: Curve; readonly width: number }) {
  const headLength = 10 + 1.5 * width;
  const line = shortenCurve(curve, 0, headLength * 0.65);
  const reverseAngle = getAngle(curve.end, line.end);
  const corners = [
    curve.end,
    offsetByAngle(curve.end, reverseAngle - 0.4, headLength),
    offsetByAngle(curve.end, reverseAngle, headLength * 0.72),
    offsetByAngle(curve.end, reverseAngle + 0.4, headLength),
  ];
  return (
    <>
      <path className="line" d={toSvgPath(line)} strokeWidth={width} />
      <polygon className="tip" points={corners.map(formatPoint).join(" ")} />
    </>
  );
}
