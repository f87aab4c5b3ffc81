import { useIsMarkovChain } from "@/session/methods";
import { ManualLink } from "@/shared/ManualLink";
import { OptionButtons } from "@/shared/OptionButtons";
import { AdditionMenu } from "@/views/runs/AdditionMenu";
import { IntegerField } from "@/views/runs/IntegerField";
import { SettingRow } from "@/views/runs/SettingRow";
import "./reachability.css";
import { X } from "lucide-react";
import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { includeSourceLabels, listLabels } from "@/document/stateLabels";
import { Name } from "@/scene/Name";
import { TextField } from "@/session/controls/TextField";
import { useEditor } from "@/session/editor";
import { useSession } from "@/session/session";
import { ExpandableList } from "@/views/analyses/ExpandableList";
import { MEASURE_LABELS } from "./cases";
import { getSelectedNames, resolveStateSets, type StateRole, setStateRole } from "./stateSets";
import { type Measure, reachabilityViewState, updateProperty } from "./viewState";

/** Beyond this many states, they are chosen by selection, by label or in a property. */
const MAX_MENU_STATES = 500;
const ROLE_LABELS = { targets: "Reach", avoided: "Avoid" };

/** The fields that define the property. A typed one replaces the others until they change. */
export function PropertyFields() {
  const session = useSession();
  const view = reachabilityViewState.useState();
  const drawing = useEditor((editor) => editor.drawing);
  const sets = useMemo(() => resolveStateSets(drawing, view), [drawing, view]);
  const { property, measure, stepBound } = view;
  return (
    <div className="run-settings">
      <StateSetField stateRole="targets" names={property ? [] : sets.targets} />
      <StateSetField stateRole="avoided" names={property ? [] : sets.avoided} />
      <SettingRow label="Measure">
        <MeasureSwitch />
      </SettingRow>
      {measure === "probability" && (
        <SettingRow label="Within">
          <IntegerField
            label="Within this many steps"
            placeholder="any number of steps"
            value={property ? null : stepBound}
            onCommit={(stepBound) => updateProperty(session, { stepBound })}
            onClear={() => updateProperty(session, { stepBound: null })}
          />
        </SettingRow>
      )}
      <SettingRow label={<ManualLink to="analyses#properties">Property</ManualLink>}>
        <TextField
          label="Property"
          permission="inspect"
          className="property-text"
          placeholder={'Pmax=? [F "goal"]'}
          value={property}
          onCommit={(text) => updateProperty(session, { property: text })}
        />
      </SettingRow>
    </div>
  );
}

export function MeasureSwitch() {
  const session = useSession();
  const activeMeasure = reachabilityViewState.useState((view) => !view.property && view.measure);
  const isChain = useIsMarkovChain();
  // A Markov chain has no rewards, but a link or an edit can leave that measure selected.
  const options = (Object.entries(MEASURE_LABELS) as [Measure, string][]).filter(
    ([measure]) => !isChain || measure !== "reward" || measure === activeMeasure,
  );
  return (
    <fieldset className="column-choice" aria-label="Measure">
      <OptionButtons
        options={options}
        value={activeMeasure || undefined}
        onChange={(measure) => updateProperty(session, { measure })}
      />
    </fieldset>
  );
}

function StateSetField({ stateRole, names }: { stateRole: StateRole; names: readonly string[] }) {
  const session = useSession();
  const label = ROLE_LABELS[stateRole];
  const removeState = (name: string) =>
    setStateRole(
      session,
      stateRole,
      names.filter((other) => other !== name),
    );
  return (
    <SettingRow label={label}>
      <div className="state-set">
        <ExpandableList label={`States to ${label.toLowerCase()}`} initialCount={8} items={names}>
          {(name) => (
            <li key={name}>
              <button
                type="button"
                className="button small"
                aria-label={`Remove ${name}`}
                onClick={() => removeState(name)}
              >
                <Name name={name} />
                <X />
              </button>
            </li>
          )}
        </ExpandableList>
        <StateMenu
          label={`Add states to ${label.toLowerCase()}`}
          onAdd={(addedNames) => setStateRole(session, stateRole, [...names, ...addedNames])}
        />
      </div>
    </SettingRow>
  );
}

/** Offers the selection, each label and each state. */
function StateMenu({ label, onAdd }: { label: string; onAdd: (names: readonly string[]) => void }) {
  const drawing = useEditor((editor) => editor.drawing);
  const selectedNames = useEditor(useShallow(getSelectedNames));
  const states = drawing.states.length > MAX_MENU_STATES ? [] : drawing.states;
  const labels = useMemo(() => listLabels(includeSourceLabels(drawing)), [drawing]);
  const options = [
    ...(selectedNames.length > 0 ? [[selectedNames, "The selected states"] as const] : []),
    ...labels.map(({ name, states }) => [states, `Label “${name}”`] as const),
    ...states.map(({ name }) => [[name], name] as const),
  ];
  return <AdditionMenu<readonly string[]> label={label} options={options} onAdd={onAdd} />;
}
