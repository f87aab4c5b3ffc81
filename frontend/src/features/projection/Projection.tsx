import "./projection.css";
import "./controls.css";
import { useEffect, useLayoutEffect, useState } from "react";
import { interceptBack } from "@/drafts/backButton";
import { useHasOpenLesson } from "@/drafts/openLesson";
import { zoomToFit } from "@/editor/canvas/viewport";
import { Slot } from "@/session/controls/Slot";
import { getActiveSession } from "@/session/lifecycle";
import { getRootSession, type Session, useSession } from "@/session/session";
import { presenterWindowSlice } from "@/session/slide";
import { usePreferences } from "@/shared/preferences";
import { setThemeOverride } from "@/shared/theme";
import { Screen } from "@/views/screen/Screen";
import { ScreenFrame } from "@/views/screen/ScreenFrame";
import { SlideDeck } from "@/views/screen/SlideDeck";
import { Controls, KeyList } from "./Controls";
import { ErrorBanner } from "./ErrorBanner";
import { ExitConfirmation } from "./ExitConfirmation";
import { handleKeyDown } from "./keyboard";
import { Laser } from "./Laser";
import { requestExit } from "./lifecycle";
import { ProgressBar } from "./ProgressBar";
import { projectionSlice } from "./state";
import { WhatIfFields } from "./WhatIfFields";

/** How long the controls and the pointer stay visible after the pointer's last movement. */
const POINTER_IDLE_MS = 2500;

/** One element, so that a change of the controls does not render the slides again. */
const SCREEN = <Screen room={<Slot name="projection" />} whatIfFields={<WhatIfFields />} />;

/** A drawing or a lesson for a lecture hall. It stays mounted while a lesson's session changes. */
export default function Projection() {
  const session = useSession();
  const root = getRootSession(session);
  const { isBlank, isKeyListOpen, isConfirmingExit } = projectionSlice.useState();
  const hasLesson = useHasOpenLesson();
  const isPointerActive = useIsPointerActive();
  useProjectorTheme();
  // A passive effect would miss a key that is pressed right after the first paint.
  useLayoutEffect(() => bindKeys(root), [root]);
  useEffect(() => bindFullScreen(root), [root]);
  // A Back that only asks for confirmation has used up the history entry, so it is added again.
  useEffect(
    () => interceptBack(root, () => requestExit(getActiveSession(root))),
    [root, isConfirmingExit],
  );
  return (
    <ScreenFrame
      className="full-screen"
      data-pointer-active={isPointerActive}
      onPointerDown={() => projectionSlice.set(session, { isBlank: false, isKeyListOpen: false })}
    >
      {hasLesson ? <SlideDeck>{SCREEN}</SlideDeck> : SCREEN}
      <ErrorBanner />
      <ExitConfirmation />
      <ProgressBar />
      <Controls />
      {isKeyListOpen && <KeyList />}
      <Laser />
      {isBlank && <div className="projection-blank" role="img" aria-label="Blank screen" />}
    </ScreenFrame>
  );
}

function useProjectorTheme(): void {
  const theme = usePreferences((preferences) => preferences.projectorTheme);
  useLayoutEffect(() => {
    setThemeOverride(theme);
    return () => setThemeOverride(null);
  }, [theme]);
}

function bindKeys(root: Session): () => void {
  const controller = new AbortController();
  addEventListener("keydown", (event) => handleKeyDown(getActiveSession(root), event), controller);
  return () => controller.abort();
}

/** Ends full screen and the projection together. Returns the cleanup. */
function bindFullScreen(root: Session): () => void {
  function handleChange() {
    // Browsers end full screen when a window opens, which must not end the lesson.
    if (document.fullscreenElement || presenterWindowSlice.get(root).wasOpened) return;
    // Nor must the Escape that was meant for a menu or a dialog, which the browser takes for itself.
    if (document.querySelector('[role="menu"], [role="dialog"]')) return;
    requestExit(getActiveSession(root));
  }
  const controller = new AbortController();
  addEventListener("fullscreenchange", handleChange, controller);
  return () => {
    controller.abort();
    if (!document.fullscreenElement) return zoomToFit(root);
    // This exit is reported later, when its event would end a projection that has opened since.
    const consumeEvent = (event: Event) => event.stopImmediatePropagation();
    addEventListener("fullscreenchange", consumeEvent, { capture: true, once: true });
    document.exitFullscreen().then(() => zoomToFit(root));
  };
}

/** Whether the pointer has moved recently. True at first, so that the presenter sees the controls. */
function useIsPointerActive(): boolean {
  const [isActive, setIsActive] = useState(true);
  useEffect(() => {
    let timer: number | undefined;
    function handleActivity() {
      setIsActive(true);
      clearTimeout(timer);
      timer = window.setTimeout(() => setIsActive(false), POINTER_IDLE_MS);
    }
    const controller = new AbortController();
    addEventListener("pointermove", handleActivity, controller);
    addEventListener("pointerdown", handleActivity, controller);
    handleActivity();
    return () => controller.abort();
  }, []);
  return isActive;
}
