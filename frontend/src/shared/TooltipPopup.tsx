import { Portal, Tooltip } from "radix-ui";
import type { ReactNode } from "react";

interface Props {
  readonly anchor: Element;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** An open `Tooltip`. It is a separate chunk, since the first screen shows no tooltip. */
export default function TooltipPopup({ anchor, onClose, children }: Props): ReactNode {
  const { left, top, width, height } = anchor.getBoundingClientRect();
  return (
    <Tooltip.Provider disableHoverableContent>
      <Tooltip.Root open onOpenChange={onClose}>
        <Portal.Root asChild>
          <Tooltip.Trigger asChild>
            <span className="tip-anchor" style={{ left, top, width, height }} aria-hidden />
          </Tooltip.Trigger>
        </Portal.Root>
        <Tooltip.Portal>
          <Tooltip.Content className="card tip" side="bottom" sideOffset={10} collisionPadding={8}>
            {children}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
