import type { LucideIcon } from "lucide-react";
import { lazy, useRef, useState } from "react";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { Tooltip } from "@/shared/Tooltip";
import type { MenuSection } from "./MenuPopup";

const MenuPopup = lazy(() => import("./MenuPopup"));

interface Props {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly sections: readonly MenuSection[];
  /** Whether the label is beside the icon, as on a button of the side panel. */
  readonly showsLabel?: boolean;
}

/** A button that opens a menu of those commands of `sections` that are enabled. */
export function CommandMenu({ label, icon: Icon, sections, showsLabel = false }: Props) {
  const buttonRef = useRef<HTMLButtonElement>(null);
  const [openedBy, setOpenedBy] = useState<"pointer" | "keyboard" | null>(null);
  return (
    <span className="menu-button">
      <Tooltip label={label}>
        <button
          ref={buttonRef}
          type="button"
          className={showsLabel ? "button small outlined" : "button"}
          aria-label={label}
          aria-haspopup="menu"
          aria-expanded={openedBy !== null}
          onClick={({ detail }) => setOpenedBy(openedBy ? null : detail ? "pointer" : "keyboard")}
          onKeyDown={(event) => {
            if (event.key !== "ArrowDown") return;
            event.preventDefault();
            setOpenedBy("keyboard");
          }}
        >
          <Icon />
          {showsLabel && label}
        </button>
      </Tooltip>
      {openedBy && (
        <LazyBoundary contentName="The menu" className="card message danger dialog-fallback">
          <MenuPopup
            {...{ label, sections, buttonRef }}
            focusesFirstItem={openedBy === "keyboard"}
            onClose={() => setOpenedBy(null)}
          />
        </LazyBoundary>
      )}
    </span>
  );
}
