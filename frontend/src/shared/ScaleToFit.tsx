import "./scaleToFit.css";
import type { ReactNode } from "react";
import { useSize } from "./useSize";

/** Centers `children` in the available space, and scales them down if they are too large. */
export function ScaleToFit({ children }: { readonly children: ReactNode }) {
  const [outerRef, availableSize] = useSize();
  const [innerRef, size] = useSize();
  const scale =
    availableSize &&
    size &&
    Math.min(1, availableSize.width / size.width, availableSize.height / size.height);
  return (
    <div ref={outerRef} className="scale-to-fit">
      <div ref={innerRef} style={{ scale: String(scale || 1) }}>
        {children}
      </div>
    </div>
  );
}
