import { getKeyLabels } from "./shortcuts";

export function Keys({ shortcut }: { shortcut: string | undefined }) {
  if (!shortcut) return null;
  return (
    <span className="keys">
      {getKeyLabels(shortcut).map((keyLabel) => (
        <kbd key={keyLabel}>{keyLabel}</kbd>
      ))}
    </span>
  );
}
