import { Fragment } from "react";
import { api, readResponseBody } from "@/api/client";
import type { SymbolicSolution } from "@/api/types";
import { Name } from "@/scene/Name";
import { getOwn } from "@/session/results/elementResults";
import type { PropertyProps } from "@/session/results/property";
import { useResult } from "@/session/results/useResult";
import { CopyButton } from "@/shared/CopyButton";
import { Section } from "@/shared/Section";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { Notes } from "@/views/Diagnostics";
import { Formula } from "@/views/equations/Formula";

const MAX_SUMMARY_ROWS = 6;

type Row = readonly [label: string, tex: string];

/** The values, R^π and P^π as formulas in the parameters. A summary has only the values. */
export function SymbolicValues({
  solved,
  valueSource,
  property,
  isSummary = false,
}: PropertyProps & { isSummary?: boolean }) {
  const { data, error } = useResult({
    name: "symbolic",
    request: solved.request,
    settings: { of: valueSource, property },
    debounceMs: 60,
    fetch: (body, signal) => readResponseBody(api.POST("/api/symbolic/", { body, signal })),
  });
  if (!data) return <ResultPlaceholder error={error} />;
  const { states, tex, choice, latex, notes } = data;
  // A bounded property appends a copy of the states for each step.
  const modelStates = property ? states.slice(0, solved.solution.states.length) : states;
  const valueRows = modelStates.map((state): Row => {
    const formula = getOwn(tex.values, state) ?? "0";
    // The reduction of a property ties all the actions of a state whose answer is infinite.
    const action = !(property && formula === "\\infty") && choice && getOwn(choice, state);
    const label = action ? `${state}: ${action}` : state;
    return [label, formula];
  });
  const omittedCount = isSummary ? valueRows.length - MAX_SUMMARY_ROWS : 0;
  return (
    <>
      <Section
        title={property ? "Formulas" : choice ? "Optimal values" : "Values of this policy"}
        aside={!isSummary && <CopyButton contentName="LaTeX" getText={() => latex} />}
      >
        <FormulaList
          label="Values"
          rows={isSummary ? valueRows.slice(0, MAX_SUMMARY_ROWS) : valueRows}
        />
        {omittedCount > 0 && <p className="muted">And {omittedCount} more.</p>}
        <Intervals {...data} />
        <Notes solved={solved} notes={notes} />
      </Section>
      {!isSummary && !property && <PolicyMatrices {...data} />}
    </>
  );
}

function Intervals({ intervals, parameters }: SymbolicSolution) {
  if (intervals.length === 0) return null;
  return (
    <div className="callout">
      These actions stay optimal{parameters.length > 1 && ", if only one parameter moves,"} for
      <ul className="expandable-list" aria-label="Intervals">
        {intervals.map(({ parameter, tex }) => (
          <li key={parameter}>
            <Formula tex={tex} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function PolicyMatrices({ states, tex }: SymbolicSolution) {
  const rewardRows = states.map((state): Row => [state, getOwn(tex.R_pi, state) ?? "0"]);
  const transitionRows = states.flatMap((state) =>
    Object.entries(getOwn(tex.P_pi, state) ?? {}).map(
      ([nextState, formula]): Row => [`${state} → ${nextState}`, formula],
    ),
  );
  return (
    <>
      <Section title={<Formula tex="P^\pi" />} aside="the entries that are not 0">
        <FormulaList label="Transition probabilities" rows={transitionRows} />
      </Section>
      <Section title={<Formula tex="R^\pi" />} aside="the expected reward of a step">
        <FormulaList label="Expected rewards" rows={rewardRows} />
      </Section>
    </>
  );
}

function FormulaList({ label, rows }: { label: string; rows: readonly Row[] }) {
  return (
    <section aria-label={label}>
      <dl className="symbolic-table">
        {rows.map(([name, tex], index) => (
          <Fragment key={index}>
            <dt>
              <Name name={name} />
            </dt>
            <dd>
              <Formula tex={`\\displaystyle ${tex}`} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}
