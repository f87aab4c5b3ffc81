/** The communicating classes, and the absorption into the closed ones. */

import { Section } from "@/shared/Section";
import { ColumnTable } from "@/views/analyses/ColumnTable";
import { ExpandableList } from "@/views/analyses/ExpandableList";
import { StateList } from "@/views/analyses/StateList";
import { buildAbsorptionColumns, type ChainResult } from "./chain";
import { LinearSystemDetails } from "./LinearSystemDetails";

export function ClassSections({ result }: { result: ChainResult }) {
  const { solved, chain } = result;
  const columns = buildAbsorptionColumns(chain);
  return (
    <>
      <Section title="Classes">
        <ClassList result={result} initialCount={8} />
      </Section>
      {columns.length > 0 && (
        <Section title="Absorption" aside="probabilities, and expected steps">
          <ColumnTable label="Absorption" solved={solved} columns={columns} />
          {chain.classes.some(({ kind, absorption }) => kind !== "transient" && !absorption) && (
            <p className="muted">Only the likeliest closed classes have a column.</p>
          )}
          <LinearSystemDetails systemId="absorption" />
          <LinearSystemDetails systemId="steps_to_absorption" />
        </Section>
      )}
    </>
  );
}

export function ClassList({
  result: { solved, chain },
  initialCount,
}: {
  result: ChainResult;
  initialCount: number;
}) {
  return (
    <ExpandableList
      label="Classes"
      className="classes"
      initialCount={initialCount}
      items={chain.classes}
    >
      {({ states, kind, period }) => (
        <li key={states[0]}>
          <span className="muted">
            {kind}
            {period && period > 1 ? `, period ${period}` : kind === "recurrent" && ", aperiodic"}
          </span>
          <StateList solved={solved} names={states} initialCount={initialCount} />
        </li>
      )}
    </ExpandableList>
  );
}
