import { useSession } from "@/session/session";
import { showSweep } from "@/session/stepping";
import { useView } from "@/session/view/view";

/** Returns chart props that mark the view's sweep, and select another on click. */
export function useStepCursor() {
  const session = useSession();
  const cursor = useView((view) => view.sweep);
  return { cursor, onSelectX: (sweep: number) => showSweep(session, sweep) };
}
