import { Ellipsis } from "lucide-react";
import { type FocusEvent, memo } from "react";
import { type Command, isCommandEnabled } from "@/session/commands/command";
import { useCommandState } from "@/session/commands/useCommandState";
import { CommandMenu } from "@/session/controls/CommandMenu";
import { getActiveSession } from "@/session/lifecycle";
import { getEntry } from "@/session/registry";
import { getRootSession, type Session, useSession } from "@/session/session";
import { Keys } from "@/shared/Keys";
import { Tooltip } from "@/shared/Tooltip";
import { buildMenuSections, isOnBar, LEAVE_ID } from "./controlLayout";

function useProjectionCommands(): Command[] {
  const session = useSession();
  return session.registry.commands.filter(
    (command) => command.group === "Projection" && isCommandEnabled(session, command),
  );
}

/** The bar that is visible while the pointer moves. */
export function Controls() {
  const commands = useProjectionCommands();
  return (
    <fieldset
      className="card projection-controls"
      aria-label="Projection controls"
      onFocus={releaseMenuButton}
    >
      {commands.filter(isOnBar).map((command) => (
        <ControlButton key={command.id} command={command} />
      ))}
      <CommandMenu label="More" icon={Ellipsis} sections={buildMenuSections(commands)} />
      <ControlButton command={getEntry(commands, LEAVE_ID)} />
    </fieldset>
  );
}

/** A closing menu focuses its button, which would then intercept the clicker's keys. */
function releaseMenuButton({ target, relatedTarget }: FocusEvent<HTMLElement>): void {
  if (!relatedTarget && target.matches("button[aria-haspopup]")) target.blur();
}

function ControlButton({ command }: { readonly command: Command }) {
  const { isChecked } = useCommandState(command);
  return <ButtonView root={getRootSession(useSession())} command={command} isChecked={isChecked} />;
}

interface ButtonViewProps {
  readonly root: Session;
  readonly command: Command;
  readonly isChecked: boolean | undefined;
}

/** Memoised, because each click in a lesson changes the session, and a tooltip is slow to render. */
const ButtonView = memo(function ButtonView({ root, command, isChecked }: ButtonViewProps) {
  const { label, shortcuts, icon: Icon, buttonText } = command;
  return (
    <Tooltip label={label} suffix={<Keys shortcut={shortcuts?.[0]} />}>
      <button
        type="button"
        className="button"
        aria-label={buttonText ?? label}
        aria-pressed={isChecked}
        // A focused button would intercept the clicker's Space key.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => command.run(getActiveSession(root))}
      >
        {Icon ? <Icon /> : buttonText}
      </button>
    </Tooltip>
  );
});

export function KeyList() {
  const commands = useProjectionCommands().filter(({ shortcuts }) => shortcuts);
  return (
    <section className="card projection-keys" aria-label="Keys">
      <dl>
        {commands.map(({ id, label, shortcuts }) => (
          <div key={id}>
            <dt>{label}</dt>
            <dd>
              {shortcuts?.map((shortcut) => (
                <Keys key={shortcut} shortcut={shortcut} />
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <p className="muted">
        Click a state to reveal it and work it out, or a transition to change its numbers. Drag to
        underline. Nothing that you change here is saved.
      </p>
    </section>
  );
}
