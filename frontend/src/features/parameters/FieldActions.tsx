import type { Diagnostic } from "@/api/types";
import "./parameters.css";
import { SlidersHorizontal } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { requestSpecChange } from "@/editor/grid/changeQueue";
import { rejectedChangeSlice } from "@/editor/grid/rejectedChange";
import type { NumberField } from "@/session/numberFields";
import { useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { showError } from "@/shared/notification";
import { extractParameter, getTargetPaths } from "./edits";
import { listSliderFixes, SliderOffers } from "./SliderOffers";

/**
 * A button at the focused number field: it adds a slider for an unknown name in the field, or
 * else turns the number into a slider. Alt+Enter presses it.
 */
export default function FieldActions({ field: { element, target } }: { field: NumberField }) {
  const session = useSession();
  const ref = useRef<HTMLDivElement>(null);
  const result = useSolver((solver) => solver.result);
  const rejection = rejectedChangeSlice.useState((slice) => slice.rejection);
  const paths = result ? getTargetPaths(result.request.drawing, target).map(String) : [];
  const isFieldProblem = ({ path }: Diagnostic) => paths.includes(String(path));
  const problems = [...(rejection?.problems ?? []), ...(result?.problems ?? [])].filter(
    isFieldProblem,
  );

  const hasOffer = listSliderFixes(problems).length > 0;

  const updatePosition = useEffectEvent(() => {
    if (!ref.current) return;
    const { right, top } = element.getBoundingClientRect();
    ref.current.style.left = `${Math.max(right, ref.current.offsetWidth)}px`;
    ref.current.style.top = `${top - 2}px`;
  });
  useLayoutEffect(() => updatePosition());
  useEffect(() => {
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    addEventListener("scroll", () => updatePosition(), options);
    addEventListener("resize", () => updatePosition(), options);
    element.addEventListener(
      "keydown",
      ({ altKey, key }) =>
        altKey && key === "Enter" && ref.current?.querySelector("button")?.click(),
      options,
    );
    return () => controller.abort();
  }, [element]);

  function extractNumber() {
    // Moving the focus commits the text that is being typed. A cell returns it to its table.
    element.closest<HTMLElement>("[role=grid]")?.focus({ preventScroll: true });
    element.blur();
    extractParameter(session, target).catch(showError);
  }

  return createPortal(
    <div ref={ref} className="field-actions" data-offer={hasOffer}>
      {hasOffer ? (
        <SliderOffers
          problems={problems}
          onAccept={() =>
            rejection?.problems.some(isFieldProblem) && requestSpecChange(session, rejection.change)
          }
        />
      ) : (
        <button
          type="button"
          className="card"
          title="Turn into a slider (Alt+Enter)"
          aria-label="Turn into a slider"
          onMouseDown={(event) => event.preventDefault()}
          onClick={extractNumber}
        >
          <SlidersHorizontal />
        </button>
      )}
    </div>,
    document.body,
  );
}
