/**
 * Copy, cut and paste through clipboard events, which work between tabs and over plain HTTP, where
 * `navigator.clipboard` is undefined.
 */

import { getAllIds } from "@/document/drawing";
import { fromDocument, type MdpDocument, toDocument } from "@/document/file";
import { moveElements } from "@/document/positions";
import { removeElements } from "@/document/remove";
import { extractSubgraph, insertSubgraph } from "@/document/subgraph";
import type { Drawing, Point } from "@/document/types";
import { getBoundingBox, getCenter } from "@/scene/geometry/box";
import { STATE_RADIUS } from "@/scene/geometry/outline";
import { addPoints, getDistance, ORIGIN, subtractPoints } from "@/scene/geometry/point";
import { applyEdit, canEditElements, editorSlice, getDrawing } from "@/session/editor";
import type { Session } from "@/session/session";
import { defineSlice } from "@/session/slice";
import { matchesShortcut } from "@/shared/shortcuts";
import { selectAndFocus } from "./focus";
import { getPointerPosition } from "./pointer";
import { STATE_SPACING } from "./spatialSearch";
import { getViewportCenter, revealElements } from "./viewport";

/** Only this application writes this MIME type, so pasted data is not validated. */
const MIME_TYPE = "application/x-mdpboard+json";

/** Used by the Paste command, because a page can read the clipboard only in a `paste` event. */
const clipboardSlice = defineSlice<{ readonly lastCopy?: MdpDocument }>(() => ({}));

export function attachClipboardListeners(session: Session, signal: AbortSignal): void {
  document.addEventListener("copy", (event) => onCopy(session, event), { signal });
  document.addEventListener("cut", (event) => onCopy(session, event), { signal });
  document.addEventListener("paste", (event) => onPaste(session, event), { signal });
  document.addEventListener("keydown", bypassPasteShortcut, { signal });
}

/** Stops Mod+V before the shortcut handler, which would suppress the native `paste` event. */
function bypassPasteShortcut(event: KeyboardEvent): void {
  if (matchesShortcut("Mod+V", event)) event.stopPropagation();
}

export function isTextFieldEvent({ target }: Event): boolean {
  return target instanceof Element && target.closest("input, textarea, [contenteditable]") !== null;
}

function onCopy(session: Session, event: ClipboardEvent): void {
  const { selection } = editorSlice.get(session);
  if (isTextFieldEvent(event) || selection.size === 0 || getSelection()?.toString()) return;
  event.preventDefault();
  const lastCopy = serializeSelection(session);
  clipboardSlice.set(session, { lastCopy });
  const text = JSON.stringify(lastCopy, null, 2);
  event.clipboardData?.setData(MIME_TYPE, text);
  event.clipboardData?.setData("text/plain", text);
  if (event.type === "cut" && canEditElements(session))
    applyEdit(session, (drawing) => removeElements(drawing, selection));
}

function onPaste(session: Session, event: ClipboardEvent): void {
  const text = event.clipboardData?.getData(MIME_TYPE);
  if (isTextFieldEvent(event) || !text || !canEditElements(session)) return;
  event.preventDefault();
  clipboardSlice.set(session, { lastCopy: JSON.parse(text) });
  pasteLastCopy(session);
}

function serializeSelection(session: Session): MdpDocument {
  const { drawing, selection } = editorSlice.get(session);
  return toDocument(extractSubgraph(drawing, selection));
}

export function canPaste(session: Session): boolean {
  return clipboardSlice.get(session).lastCopy !== undefined;
}

export function pasteLastCopy(session: Session): void {
  const { lastCopy } = clipboardSlice.get(session);
  if (!lastCopy) return;
  const fragment = fromDocument(lastCopy);
  insertFragment(
    session,
    fragment,
    subtractPoints(
      getPointerPosition(session) ?? getViewportCenter(session),
      getCenter(getBoundingBox(getPositions(fragment))),
    ),
  );
}

export function duplicateSelection(session: Session): void {
  insertFragment(session, fromDocument(serializeSelection(session)), ORIGIN);
}

/** Inserts `fragment` at `initialOffset`, shifted down until it overlaps no state or note. */
function insertFragment(session: Session, fragment: Drawing, initialOffset: Point): void {
  const occupiedPositions = getPositions(getDrawing(session));
  const overlapsAtOffset = (candidateOffset: Point) =>
    getPositions(fragment).some((position) =>
      occupiedPositions.some(
        (other) => getDistance(addPoints(position, candidateOffset), other) < 3 * STATE_RADIUS,
      ),
    );
  let offset = initialOffset;
  while (overlapsAtOffset(offset)) offset = addPoints(offset, { x: 0, y: STATE_SPACING / 4 });
  const ids = getAllIds(fragment);
  applyEdit(session, (drawing) => insertSubgraph(drawing, moveElements(fragment, ids, offset)));
  // Deferred until the new elements are rendered and can receive the focus.
  queueMicrotask(() => selectAndFocus(session, ids));
  revealElements(session, ids);
}

function getPositions({ states, notes }: Drawing): Point[] {
  return [...states, ...notes].flatMap(({ position }) => position ?? []);
}
