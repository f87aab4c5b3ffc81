import { create } from "zustand";

/** The current error notification, which is displayed until dismissed. */
export const useNotification = create<string | null>(() => null);

export function showNotification(message: string | null): void {
  useNotification.setState(message, true);
}

export function showError(error: Error): undefined {
  showNotification(error.message);
}
