import { type ComponentProps, useEffect } from "react";
import { ElementScope } from "@/session/controls/ElementScope";
import { setTool, useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { Canvas } from "./Canvas";
import { zoomToFit } from "./viewport";

/** The read-only graph of a small rule model. It is refitted whenever the states change. */
export default function RulesCanvas(props: ComponentProps<typeof Canvas>) {
  const session = useSession();
  const stateIds = useEditor(({ drawing }) => drawing.states.map(({ id }) => id).join());
  useEffect(() => setTool(session, "select"), [session]);
  useEffect(() => zoomToFit(session), [session, stateIds]);
  return (
    <ElementScope>
      <Canvas {...props} />
    </ElementScope>
  );
}
