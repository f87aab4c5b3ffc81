import { Slot } from "radix-ui";
import {
  lazy,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
  Suspense,
  useState,
} from "react";
import { useDelayedFlag } from "./useDelayedFlag";

// A tooltip is not essential, so a failure to load its code is not reported.
const TooltipPopup = lazy<typeof import("./TooltipPopup").default>(() =>
  import("./TooltipPopup").catch(() => ({ default: () => null })),
);

const OPEN_DELAY_MS = 500;
/** Within this time after a tooltip has closed, the next one opens without a delay. */
const SKIP_DELAY_MS = 300;

let lastCloseTime = -Infinity;

interface Props {
  label: string;
  suffix?: ReactNode;
  children: ReactElement;
}

/** Displays `label` below `children` while a mouse or a pen hovers over it. */
export function Tooltip({ label, suffix, children }: Props) {
  const [hover, setHover] = useState<{ anchor: Element; delayMs: number }>();
  const isOpen = useDelayedFlag(hover !== undefined, hover?.delayMs ?? 0);

  function startHover({ pointerType, currentTarget, timeStamp }: PointerEvent) {
    const delayMs = timeStamp - lastCloseTime < SKIP_DELAY_MS ? 0 : OPEN_DELAY_MS;
    if (pointerType !== "touch") setHover({ anchor: currentTarget, delayMs });
  }

  function endHover({ timeStamp }: PointerEvent) {
    if (isOpen) lastCloseTime = timeStamp;
    setHover(undefined);
  }

  return (
    <>
      <Slot.Root onPointerEnter={startHover} onPointerLeave={endHover} onPointerDown={endHover}>
        {children}
      </Slot.Root>
      {isOpen && hover && (
        <Suspense>
          <TooltipPopup anchor={hover.anchor} onClose={() => setHover(undefined)}>
            {label}
            {suffix}
          </TooltipPopup>
        </Suspense>
      )}
    </>
  );
}
