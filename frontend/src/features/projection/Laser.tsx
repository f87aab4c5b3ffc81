import { useEffect, useState } from "react";
import type { Point } from "@/document/types";

interface Stroke {
  readonly time: number;
  readonly from: Point;
  readonly to: Point;
}

/** A laser dot that replaces the mouse pointer, and a line where it is dragged. Both fade. */
export function Laser() {
  const [pointer, setPointer] = useState<Point>();
  const [strokes, setStrokes] = useState<readonly Stroke[]>([]);
  useEffect(() => {
    let lastPoint: Point | undefined;
    function handlePointer({
      type,
      clientX,
      clientY,
      buttons,
      target,
      timeStamp: time,
    }: PointerEvent) {
      const [from, to] = [lastPoint, { x: clientX, y: clientY }];
      const isOverControl =
        target instanceof Element && target.closest('fieldset, button, [role="menu"]');
      lastPoint = isOverControl ? undefined : to;
      setPointer(lastPoint);
      if (from && lastPoint && buttons && type === "pointermove") {
        setStrokes((previous) => [...previous, { time, from, to }]);
      }
    }
    const controller = new AbortController();
    addEventListener("pointerdown", handlePointer, controller);
    addEventListener("pointermove", handlePointer, controller);
    return () => controller.abort();
  }, []);
  return (
    <svg className="laser" aria-hidden="true">
      {strokes.map((stroke) => (
        <path
          key={stroke.time}
          d={`M${stroke.from.x},${stroke.from.y}L${stroke.to.x},${stroke.to.y}`}
          onAnimationEnd={() =>
            setStrokes((previous) => previous.filter((each) => each !== stroke))
          }
        />
      ))}
      {pointer && <circle cx={pointer.x} cy={pointer.y} />}
    </svg>
  );
}
