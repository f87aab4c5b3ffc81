import "@/shared/panel.css";
import { Tabs } from "radix-ui";
import { useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { useEditor } from "@/session/editor";
import { useOverlay } from "@/session/results/overlay";
import { useSession } from "@/session/session";
import { isWideScreen, showTab, useView } from "@/session/view/view";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { useZoomToFit } from "./useZoomToFit";

/** Renders the registry's tabs that are available for the drawing. */
export function SidePanel() {
  const session = useSession();
  const isOpen = useView((view) => view.panelOpen);
  const tabs = useEditor(
    useShallow(({ drawing }) =>
      session.registry.tabs.filter(({ isAvailable }) => isAvailable?.(drawing) ?? true),
    ),
  );
  const activeTab = useView(({ tab }) => (tabs.some(({ id }) => id === tab) ? tab : "values"));
  if (!isOpen) return null;
  return (
    <Tabs.Root asChild value={activeTab}>
      <aside className="card panel" aria-label="Side panel" data-covers="right">
        {!isWideScreen() && <SmallScreenZoom />}
        <Tabs.List className="panel-tabs">
          {tabs.map(({ id, label }) => (
            <Tabs.Trigger
              key={id}
              value={id}
              className="button"
              onFocus={() => showTab(session, id)}
              onClick={() => showTab(session, id)}
            >
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {tabs.map(({ id, Content }) => (
          <Tabs.Content key={id} value={id} className="panel-body">
            <LazyBoundary contentName="This tab">
              <Content />
            </LazyBoundary>
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}

/** On a small screen, the panel and an overlay's caption each cover much of the canvas. */
function SmallScreenZoom() {
  // A caption disappears during each invalid edit, so only the first one refits the drawing.
  const [hasHadCaption, setHasHadCaption] = useState(false);
  if (useOverlay() && !hasHadCaption) setHasHadCaption(true);
  useZoomToFit();
  useZoomToFit(hasHadCaption);
  return null;
}
