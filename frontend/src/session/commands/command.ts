import type { LucideIcon } from "lucide-react";
import { getModelKind } from "@/document/generators";
import { getDrawing } from "../editor";
import { hasPermission, type Permission } from "../permissions";
import type { Session } from "../session";
import { isChartsView, isTableView } from "../view/view";

/** The headings of the palette and the help dialog, in order. */
export const COMMAND_GROUPS = [
  "New",
  "File",
  "Teach",
  "Tools",
  "Edit",
  "Arrange",
  "Grid",
  "Model",
  "Learn",
  "View",
  "Help",
] as const;

/** The "Projection" group is listed only in the projection. */
export type CommandGroup = (typeof COMMAND_GROUPS)[number] | "Projection";

/** What fills the window. Within one context, a shortcut belongs to one command. */
export type CommandContext =
  `${ReturnType<typeof getModelKind>}${"" | "Table"}` | "charts" | "projection";

export const CONTEXTS = {
  editor: ["graph", "graphTable", "grid", "gridTable", "rules", "rulesTable", "charts"],
  graph: ["graph", "graphTable"],
  grid: ["grid", "gridTable"],
  rules: ["rules", "rulesTable", "charts"],
  canvas: ["graph", "grid", "rules"],
  graphCanvas: ["graph"],
  projection: ["projection"],
} as const satisfies Record<string, readonly CommandContext[]>;

/** A user action. Buttons, menus, shortcuts, the palette and help all read these records. */
export interface Command {
  readonly id: string;
  readonly label: string;
  readonly group: CommandGroup;
  /** The id of another feature's command, behind which this one is listed. */
  readonly after?: string;
  readonly icon?: LucideIcon;
  /** Replaces `icon` on a button while the command is checked. */
  readonly checkedIcon?: LucideIcon;
  /** The text of its button in the projection or the selection bar. */
  readonly buttonText?: string;
  /**
   * A `KeyboardEvent.key` after any of "Mod+" (Ctrl, or ⌘ on a Mac), "Alt+" and "Shift+":
   * "S", "Delete", "Mod+Shift+Z", "?". Menus show the first.
   */
  readonly shortcuts?: readonly string[];
  /** Without this permission the command is not listed; "edit", when omitted. */
  readonly permission?: Permission;
  /** Outside these contexts the command is disabled; `CONTEXTS.editor`, when omitted. */
  readonly contexts?: readonly CommandContext[];
  /** Always true, when omitted. It is evaluated again after every change to the session. */
  readonly isEnabled?: (session: Session) => boolean;
  /** For a tool or a toggle: whether it is on. */
  readonly isChecked?: (session: Session) => boolean;
  /** The stores outside the session that `isEnabled` or `isChecked` reads. */
  readonly externalStores?: readonly { subscribe(listener: () => void): () => void }[];
  readonly run: (session: Session) => unknown;
}

/** Sets the `permission` of those `commands` that have none. */
export function withPermission(permission: Permission, commands: readonly Command[]): Command[] {
  return commands.map((command) => ({ permission, ...command }));
}

/** Fills in the fields that all commands of the projection share. */
export function createProjectionCommand(
  command: Omit<Command, "group" | "permission" | "contexts">,
): Command {
  return { ...command, group: "Projection", permission: "project", contexts: CONTEXTS.projection };
}

export function getContexts({ contexts = CONTEXTS.editor }: Command): readonly CommandContext[] {
  return contexts;
}

/** Whether the session's mode has the command at all. An available one may still be disabled. */
export function isCommandAvailable(session: Session, { permission = "edit" }: Command): boolean {
  return hasPermission(session, permission);
}

export function isCommandEnabled(session: Session, command: Command): boolean {
  return (
    isCommandAvailable(session, command) &&
    getContexts(command).includes(getCurrentContext(session)) &&
    (command.isEnabled?.(session) ?? true)
  );
}

export function getCurrentContext(session: Session): CommandContext {
  if (hasPermission(session, "project")) return "projection";
  if (isChartsView(session)) return "charts";
  const kind = getModelKind(getDrawing(session));
  return isTableView(session) ? `${kind}Table` : kind;
}
