import { Keys } from "@/shared/Keys";
import { Tooltip } from "@/shared/Tooltip";
import { useCommandState } from "../commands/useCommandState";
import { getEntry } from "../registry";
import { useSession } from "../session";

interface Props {
  id: string;
  /** Shown beside the icon, and the button's name. Without it, the label is only in the tooltip. */
  text?: string;
  /** A symbol after the icon, which tells apart buttons that have the same icon. */
  suffix?: string;
  className?: string;
}

export function CommandButton({ id, text, suffix, className = "" }: Props) {
  const session = useSession();
  const command = getEntry(session.registry.commands, id);
  const { isAvailable, isEnabled, isChecked } = useCommandState(command);
  if (!isAvailable) return null;
  const Icon = (isChecked && command.checkedIcon) || command.icon;
  return (
    <Tooltip label={command.label} suffix={<Keys shortcut={command.shortcuts?.[0]} />}>
      <button
        type="button"
        className={`button ${className}`}
        aria-label={text ?? command.label}
        aria-pressed={isChecked}
        disabled={!isEnabled}
        onClick={() => command.run(session)}
      >
        {Icon && <Icon />}
        {suffix && <var>{suffix}</var>}
        {text && <span className="button-text">{text}</span>}
      </button>
    </Tooltip>
  );
}
