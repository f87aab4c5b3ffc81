import { Check } from "lucide-react";
import { Keys } from "@/shared/Keys";
import type { Command } from "../commands/command";
import { useCommandState } from "../commands/useCommandState";

/** The icon, label and shortcut of `command`, in a menu or the palette. */
export function CommandRow({ command }: { command: Command }) {
  const Icon = useCommandState(command).isChecked ? Check : command.icon;
  return (
    <>
      <span className="item-icon">{Icon && <Icon />}</span>
      <span className="item-label">{command.label}</span>
      <Keys shortcut={command.shortcuts?.[0]} />
    </>
  );
}
