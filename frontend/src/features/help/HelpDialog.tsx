import {
  COMMAND_GROUPS,
  getContexts,
  getCurrentContext,
  isCommandAvailable,
} from "@/session/commands/command";
import { DialogFrame } from "@/session/controls/DialogFrame";
import { EditorOnly } from "@/session/controls/EditorOnly";
import { useSession } from "@/session/session";
import { Keys } from "@/shared/Keys";
import { ManualLinks } from "./ManualLinks";

const ZOOM_GESTURE = ["Zoom", "Pinch, or hold Ctrl and scroll"] as const;

const GRAPH_GESTURES = [
  ["Add a state", "Double-click the canvas"],
  ["Connect two states", "Drag from a state’s rim"],
  ["Add a transition to an action", "Drag from its dot"],
  ["Edit a name or a number", "Double-click it"],
  ["Bend a transition, move a label", "Drag it"],
  ["Move an action’s dot", "Drag the line that leads to it"],
  ["Reconnect a transition", "Select it, and drag an end"],
  ["Pan", "Scroll, or hold Space and drag"],
  ZOOM_GESTURE,
] as const;

const GRID_GESTURES = [
  ["Paint cells", "Choose a brush, and drag"],
  ["Paint without a mouse", "Arrow keys, then Enter"],
  ["Pan", "Scroll, or drag outside the grid"],
  ZOOM_GESTURE,
] as const;

const CANVAS_KEYS = [
  ["Select the next element", "Tab"],
  ["Select in a direction", "Alt+Arrows"],
  ["Add to the selection", "Alt+Shift+Arrows"],
  ["Edit the selection’s label", "Enter"],
  ["Next field, while typing", "Tab"],
  ["Move or bend it", "Arrows"],
  ["Move its label", "Mod+Arrows"],
] as const;

const LABEL_EXAMPLES = [
  ["Study -2", "An action with a reward"],
  ["0.7", "A transition with a probability"],
  ["1/3 +1", "A transition’s probability and reward"],
  ["s_1  \\alpha", "A subscript, a Greek letter"],
] as const;

export default function HelpDialog() {
  const session = useSession();
  const context = getCurrentContext(session);
  const commandsWithShortcuts = session.registry.commands.filter(
    (command) =>
      command.shortcuts?.length &&
      isCommandAvailable(session, command) &&
      getContexts(command).includes(context),
  );
  return (
    <DialogFrame title="Help and shortcuts">
      <div className="sheet-body">
        <ManualLinks />
        <div className="help">
          {context === "grid" && <HelpSection title="Gestures" rows={GRID_GESTURES} />}
          {context === "graph" && (
            <EditorOnly>
              <HelpSection title="Gestures" rows={GRAPH_GESTURES} />
              <HelpSection
                title="Typing"
                rows={LABEL_EXAMPLES.map(([text, meaning]) => [
                  meaning,
                  <code key={text}>{text}</code>,
                ])}
              />
              <HelpSection
                title="On the canvas"
                rows={CANVAS_KEYS.map(([description, keys]) => [
                  description,
                  <Keys key={keys} shortcut={keys} />,
                ])}
              />
            </EditorOnly>
          )}
          {COMMAND_GROUPS.map((group) => (
            <HelpSection
              key={group}
              title={group}
              rows={commandsWithShortcuts
                .filter((command) => command.group === group)
                .map(({ id, label, shortcuts }) => [
                  label,
                  <Keys key={id} shortcut={shortcuts?.[0]} />,
                ])}
            />
          ))}
        </div>
      </div>
    </DialogFrame>
  );
}

interface HelpSectionProps {
  title: string;
  rows: readonly (readonly [description: string, input: React.ReactNode])[];
}

function HelpSection({ title, rows }: HelpSectionProps) {
  if (rows.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {rows.map(([description, input]) => (
          <div key={description}>
            <dt>{description}</dt>
            <dd>{input}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
