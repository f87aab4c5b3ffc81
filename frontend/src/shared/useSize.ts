import { useCallback, useState } from "react";

/** Returns a ref and its element's size before transforms, which is undefined until measured. */
export function useSize() {
  const [size, setSize] = useState<{ readonly width: number; readonly height: number }>();
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() =>
      setSize({ width: element.offsetWidth, height: element.offsetHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}
