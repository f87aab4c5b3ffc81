import type { Id } from "@/document/types";

/**
 * Returns `next`, reusing the object from `previous` for each equal element so React skips
 * rendering it.
 */
export function reuseUnchanged<T extends { readonly id: Id }>(
  previous: readonly T[] | undefined,
  next: readonly T[],
): readonly T[] {
  const previousById = new Map(previous?.map((element) => [element.id, element]));
  return next.map((element) => {
    const previousElement = previousById.get(element.id);
    return previousElement && isDeepEqual(previousElement, element) ? previousElement : element;
  });
}

/** Deep equality of plain data. It allocates nothing, as it runs on the whole scene every frame. */
function isDeepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isDeepEqual(item, b[index]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!isDeepEqual(a[key], b[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
