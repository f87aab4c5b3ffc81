type Keystroke = Pick<
  KeyboardEvent,
  "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey"
>;

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

const KEY_LABELS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  Alt: IS_MAC ? "⌥" : "Alt",
  Escape: "Esc",
  " ": "Space",
  PageUp: "PgUp",
  PageDown: "PgDn",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** Splits at each "+" but a final one, which is the plus key. */
const splitShortcut = (shortcut: string) => shortcut.split(/\+(?=.)/);

/** Returns the keys of `shortcut` as they are printed on the keyboard. */
export function getKeyLabels(shortcut: string): string[] {
  return splitShortcut(shortcut).map((part) => KEY_LABELS[part] ?? part);
}

export function matchesShortcut(shortcut: string, keystroke: Keystroke): boolean {
  const modifiers = splitShortcut(shortcut);
  const key = modifiers.pop() ?? "";
  // Which symbols and digits need Shift depends on the keyboard's layout.
  const ignoresShift = /^[^a-z]$/i.test(key) && !modifiers.includes("Shift");
  // Other alphabets, ⌥ on a Mac and Shift on a digit change `key`, so `code` is compared then.
  const matchesByCode =
    (keystroke.code === `Key${key}` && !/^[ -~]$/.test(keystroke.key)) ||
    (keystroke.code === `Digit${key}` && modifiers.includes("Shift"));
  return (
    (keystroke.key.toLowerCase() === key.toLowerCase() || matchesByCode) &&
    modifiers.includes("Mod") === (keystroke.ctrlKey || keystroke.metaKey) &&
    modifiers.includes("Alt") === keystroke.altKey &&
    (ignoresShift || modifiers.includes("Shift") === keystroke.shiftKey)
  );
}
