import { type ComponentProps, useLayoutEffect, useRef } from "react";
import type { Point } from "@/document/types";
import {
  type Box,
  clampToBox,
  createCenteredBox,
  expandBox,
  type Size,
} from "@/scene/geometry/box";
import { getUncoveredArea } from "./viewport";

const MARGIN = 8;

interface Props extends ComponentProps<"div"> {
  /** The center in screen coordinates, or a function that computes it from the content's size. */
  readonly position: Point | ((size: Size) => Point);
}

/** Centers its content on `position`, clamped to the area that no bar or panel covers. */
export function Floating({ position, ...attributes }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = ref.current;
    const size = { width, height };
    const { x, y } = clampBoxToArea(
      getUncoveredArea(),
      createCenteredBox(typeof position === "function" ? position(size) : position, size),
    );
    style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  });
  return <div ref={ref} data-floating {...attributes} />;
}

export function clampBoxToArea(area: Box, box: Box): Box {
  const innerArea = expandBox(area, -MARGIN);
  const allowedOrigins = {
    ...innerArea,
    width: innerArea.width - box.width,
    height: innerArea.height - box.height,
  };
  return { ...box, ...clampToBox(allowedOrigins, box) };
}
