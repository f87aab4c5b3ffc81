import { expect, test } from "vitest";
import { createProjectionCommand } from "@/session/commands/command";
import { buildMenuSections } from "./controlLayout";

test("the menu has every command that is not on the bar, including another feature's", () => {
  const names = "next play hide chart episode what-if room smaller larger keys leave".split(" ");
  const commands = names.map((label) =>
    createProjectionCommand({ id: `projection-${label}`, label, run: () => undefined }),
  );
  const sections = buildMenuSections(commands).map((section) =>
    section.map((entry) =>
      "commands" in entry ? entry.commands.map(({ label }) => label) : entry.label,
    ),
  );
  expect(sections).toEqual([
    ["play"],
    ["chart", "episode"],
    ["room"],
    [["smaller", "larger"], "keys"],
  ]);
});
