import "./runs.css";
import type { ReactNode } from "react";

/** One setting of a run or an analysis: a visible label, and its controls beside it. */
export function SettingRow({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="run-setting">
      <span>{label}</span>
      {children}
    </div>
  );
}
