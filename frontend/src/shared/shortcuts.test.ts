import { expect, test } from "vitest";
import { matchesShortcut } from "./shortcuts";

const NO_MODIFIERS = { code: "", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  ["Mod+Z", { key: "z", ctrlKey: true }, true],
  ["Mod+Z", { key: "z", metaKey: true }, true],
  ["Mod+Z", { key: "Z", ctrlKey: true, shiftKey: true }, false],
  ["Mod+Shift+Z", { key: "Z", ctrlKey: true, shiftKey: true }, true],
  ["S", { key: "s", ctrlKey: true }, false],
  ["?", { key: "?", shiftKey: true }, true],
  ["Mod++", { key: "+", ctrlKey: true, shiftKey: true }, true],
  ["Shift+1", { key: "!", code: "Digit1", shiftKey: true }, true],
  ["Mod+Z", { key: "я", code: "KeyZ", ctrlKey: true }, true],
  ["Mod+Z", { key: "y", code: "KeyZ", ctrlKey: true }, false],
])("matchesShortcut(%s, %o) is %s", (shortcut, stroke, expected) => {
  expect(matchesShortcut(shortcut, { ...NO_MODIFIERS, ...stroke })).toBe(expected);
});
