/** Divides the projection's commands between its bar and the bar's menu. */

import type { Command } from "@/session/commands/command";
import type { MenuSection } from "@/session/controls/MenuPopup";

/** What a lecturer uses while speaking. Any other command is in the menu. */
const BAR_IDS = [
  "projection-previous",
  "projection-next",
  "projection-optimal",
  "projection-hide",
  "projection-what-if",
];

export const LEAVE_ID = "projection-leave";

const DISPLAY_IDS = [
  "projection-smaller",
  "projection-larger",
  "projection-theme",
  "projection-full-screen",
];

/** A menu section runs from one of these to the next, with the commands that features insert. */
const SECTION_START_IDS = ["projection-hide", "projection-what-if", "projection-smaller"];

export function isOnBar({ id }: Command): boolean {
  return BAR_IDS.includes(id);
}

/** `commands` are those of the projection, in the registry's order. */
export function buildMenuSections(commands: readonly Command[]): MenuSection[] {
  const displayCommands = commands.filter(({ id }) => DISPLAY_IDS.includes(id));
  const sections: MenuSection[number][][] = [[]];
  for (const command of commands) {
    if (SECTION_START_IDS.includes(command.id)) sections.push([]);
    if (isOnBar(command) || command.id === LEAVE_ID) continue;
    if (command === displayCommands[0])
      sections.at(-1)?.push({ label: "Display", commands: displayCommands });
    else if (!displayCommands.includes(command)) sections.at(-1)?.push(command);
  }
  return sections;
}
