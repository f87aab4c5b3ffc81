import { X } from "lucide-react";
import { Name } from "@/scene/Name";
import { useResultError } from "@/session/results/freshness";
import { showNotification, useNotification } from "@/shared/notification";

/** A rejected edit, which can be dismissed, or else the reason that the drawing has no values. */
export function ErrorBanner() {
  const notification = useNotification();
  const solverError = useResultError();
  const message = notification ?? solverError;
  if (!message) return null;
  return (
    <p className="card projection-error" role="alert">
      <span>
        <Name name={message} />
      </span>
      {notification && (
        <button
          type="button"
          className="button"
          aria-label="Dismiss"
          onClick={() => showNotification(null)}
        >
          <X />
        </button>
      )}
    </p>
  );
}
