/** The chain's transition matrix, first-passage times and fundamental matrix. */

import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import type { ChainMatrices } from "@/api/types";
import type { SolvedProps } from "@/session/registry";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { useSession } from "@/session/session";
import { Section } from "@/shared/Section";
import { SelectField } from "@/shared/SelectField";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { CountStepper } from "./CountStepper";
import { MAX_MATRIX_STATES, useChainMatrices } from "./chain";
import { LinearSystemDetails } from "./LinearSystemDetails";
import { MatrixTable } from "./MatrixTable";
import { chainViewState } from "./viewState";

const MAX_EXPONENT = 10_000;
const EXPONENT_LABELS = {
  field: "Power of P",
  decrement: "Lower power",
  increment: "Higher power",
};

interface Props extends SolvedProps {
  children: (matrices: ChainMatrices) => ReactNode;
}

/** Renders `children` with the chain's matrices, which are requested only while on screen. */
export function WithMatrices(props: Props) {
  return (
    <OnScreenBoundary>
      <MatrixResults {...props} />
    </OnScreenBoundary>
  );
}

function MatrixResults({ solved, valueSource, children }: Props) {
  const { data: matrices, error } = useChainMatrices(solved, valueSource);
  if (matrices) return children(matrices);
  if (matrices === null) {
    return (
      <p className="muted">
        Matrices and linear systems are written out for up to {MAX_MATRIX_STATES} states.
      </p>
    );
  }
  // The exponent may be why the request was rejected, so its field stays.
  return (
    <>
      <ResultPlaceholder error={error} />
      {error instanceof ApiError && <ExponentStepper />}
    </>
  );
}

export function PowerSection({ matrices }: { matrices: ChainMatrices }) {
  return (
    <Section
      title={
        <>
          Transition matrix{" "}
          <var>
            P<sup>n</sup>
          </var>
        </>
      }
      aside={<ExponentStepper />}
    >
      <MatrixTable label="Transition matrix" rowNames={matrices.states} matrix={matrices.power} />
    </Section>
  );
}

function ExponentStepper() {
  const session = useSession();
  return (
    <CountStepper
      symbol="n"
      labels={EXPONENT_LABELS}
      count={chainViewState.useState((view) => view.exponent)}
      maxCount={MAX_EXPONENT}
      onChange={(exponent) => chainViewState.set(session, { exponent })}
    />
  );
}

export function PassageSection({ matrices }: { matrices: ChainMatrices }) {
  const session = useSession();
  const { states, first_passage_times, return_times } = matrices;
  const target = chainViewState.useState((view) => view.target);
  return (
    <Section title="First-passage and return times" aside="expected steps, row to column">
      <MatrixTable label="First-passage times" rowNames={states} matrix={first_passage_times} />
      <MatrixTable
        label="Return times"
        rowNames={["Return"]}
        columnNames={states}
        matrix={[return_times]}
      />
      {first_passage_times.flat().some(({ value }) => value === "inf") && (
        <p className="muted footnote">A time is ∞ if the chain may never get there.</p>
      )}
      <LinearSystemDetails systemId="first_passage_times">
        <SelectField
          label="Passage to"
          options={states.map((name) => [name, name] as const)}
          value={states.find((name) => name === target) ?? states[0] ?? ""}
          onChange={(name) => chainViewState.set(session, { target: name })}
        />
      </LinearSystemDetails>
    </Section>
  );
}

export function FundamentalSection({ matrices }: { matrices: ChainMatrices }) {
  const { transient_states, fundamental_matrix } = matrices;
  if (transient_states.length === 0) return null;
  return (
    <Section title="Fundamental matrix" aside="expected visits to transient states">
      <MatrixTable
        label="Fundamental matrix"
        rowNames={transient_states}
        matrix={fundamental_matrix}
      />
      <LinearSystemDetails systemId="fundamental_matrix" />
    </Section>
  );
}
