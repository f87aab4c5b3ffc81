import type { ReactNode } from "react";
import { usePermission } from "../permissions";

/** Renders `children` only with the "edit" permission. */
export function EditorOnly({ children }: { children: ReactNode }) {
  return usePermission("edit") && children;
}
