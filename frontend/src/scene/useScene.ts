import { useEffect, useMemo, useRef } from "react";
import type { Drawing } from "@/document/types";
import type { ElementAnnotations, Layers } from "./annotations";
import { buildScene } from "./build";
import type { Scene } from "./types";

/** Returns the scene of `drawing`, built incrementally from the last rendered scene. */
export function useScene(drawing: Drawing, annotations: ElementAnnotations, layers: Layers): Scene {
  const previousScene = useRef<Scene>(undefined);
  const scene = useMemo(
    () => buildScene(drawing, annotations, layers, previousScene.current),
    [drawing, annotations, layers],
  );
  useEffect(() => {
    previousScene.current = scene;
  }, [scene]);
  return scene;
}
