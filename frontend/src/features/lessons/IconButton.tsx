import type { LucideIcon } from "lucide-react";
import { Tooltip } from "@/shared/Tooltip";

interface Props {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

export function IconButton({ label, icon: Icon, ...attributes }: Props) {
  return (
    <Tooltip label={label}>
      <button {...attributes} type="button" className="button small" aria-label={label}>
        <Icon />
      </button>
    </Tooltip>
  );
}
