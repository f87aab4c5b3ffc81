import { useEffect, useState } from "react";

/** Returns true once `condition` has held for `delayMs`. A new `resetKey` restarts the delay. */
export function useDelayedFlag(condition: boolean, delayMs: number, resetKey?: unknown): boolean {
  const [expiry, setExpiry] = useState<{ readonly resetKey: unknown } | null>(null);
  useEffect(() => {
    if (!condition) return;
    const timer = setTimeout(() => setExpiry({ resetKey }), delayMs);
    return () => {
      clearTimeout(timer);
      setExpiry(null);
    };
  }, [condition, delayMs, resetKey]);
  return condition && expiry !== null && expiry.resetKey === resetKey;
}
