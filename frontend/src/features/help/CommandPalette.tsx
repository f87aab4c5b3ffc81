import { Command as Combobox } from "cmdk";
import { useState } from "react";
import { selectAndReveal } from "@/editor/inspector/selectAndReveal";
import { Name } from "@/scene/Name";
import { COMMAND_GROUPS, isCommandEnabled } from "@/session/commands/command";
import { CommandRow } from "@/session/controls/CommandRow";
import { DialogFrame } from "@/session/controls/DialogFrame";
import { closeDialog } from "@/session/dialogs";
import { useEditor } from "@/session/editor";
import { useSession } from "@/session/session";

const MAX_STATE_RESULTS = 10;

export default function CommandPalette() {
  const session = useSession();
  const [search, setSearch] = useState("");
  const states = useEditor((editor) => editor.drawing.states);
  const words = search.toLowerCase().split(" ").filter(Boolean);
  const matchesSearch = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const commands = session.registry.commands.filter(
    (command) =>
      command.id !== "palette" &&
      isCommandEnabled(session, command) &&
      matchesSearch(command.label),
  );
  const matchingStates = words.length > 0 ? states.filter(({ name }) => matchesSearch(name)) : [];

  function closeAndRun(run: () => void) {
    closeDialog(session);
    // Deferred until the dialog has released the focus, which the command may set.
    setTimeout(run);
  }

  return (
    <DialogFrame title="Find a command or state" hideHeader>
      <Combobox className="palette" label="Find a command or state" shouldFilter={false} loop>
        <Combobox.Input
          placeholder="Find a command or state…"
          value={search}
          onValueChange={setSearch}
        />
        <Combobox.List>
          <Combobox.Empty>Nothing matches.</Combobox.Empty>
          {COMMAND_GROUPS.filter((group) =>
            commands.some((command) => command.group === group),
          ).map((group) => (
            <Combobox.Group key={group} heading={group}>
              {commands
                .filter((command) => command.group === group)
                .map((command) => (
                  <Combobox.Item
                    key={command.id}
                    value={command.id}
                    className="item"
                    onSelect={() => closeAndRun(() => command.run(session))}
                  >
                    <CommandRow command={command} />
                  </Combobox.Item>
                ))}
            </Combobox.Group>
          ))}
          {matchingStates.length > 0 && (
            <Combobox.Group heading="States">
              {matchingStates.slice(0, MAX_STATE_RESULTS).map(({ id, name }) => (
                <Combobox.Item
                  key={id}
                  value={id}
                  className="item"
                  onSelect={() => closeAndRun(() => selectAndReveal(session, [id]))}
                >
                  <span className="item-icon" />
                  <Name name={name} />
                </Combobox.Item>
              ))}
            </Combobox.Group>
          )}
        </Combobox.List>
      </Combobox>
    </DialogFrame>
  );
}
