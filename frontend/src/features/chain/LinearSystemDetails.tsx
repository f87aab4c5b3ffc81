import { type ReactNode, useState } from "react";
import type { SolvedProps } from "@/session/registry";
import { isSolved, useSolver } from "@/session/results/solver";
import { useView } from "@/session/view/view";
import { CopyButton } from "@/shared/CopyButton";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { Formula } from "@/views/equations/Formula";
import { MAX_MATRIX_STATES, useChainMatrices } from "./chain";

/** By key in the `systems` of /api/chain_matrices/: the result that the system determines. */
const SYSTEM_LABELS = {
  stationary: "stationary distribution",
  absorption: "absorption probabilities",
  steps_to_absorption: "expected steps to absorption",
  fundamental_matrix: "fundamental matrix",
  first_passage_times: "first-passage times",
};

interface Props {
  systemId: keyof typeof SYSTEM_LABELS;
  /** Controls that are shown above the formulas. */
  children?: ReactNode;
}

/** The linear system behind a result. It is requested and typeset only while it is open. */
export function LinearSystemDetails({ systemId, children }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  const result = useSolver((solver) => solver.result);
  const valueSource = useView((view) => view.valueSource);
  if (!isSolved(result) || result.solution.states.length > MAX_MATRIX_STATES) return null;
  const title = `Linear system: ${SYSTEM_LABELS[systemId]}`;
  return (
    <details
      className="chain-system"
      aria-label={title}
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary>{title}</summary>
      {isOpen && children}
      {isOpen && <SystemFormulas solved={result} {...{ valueSource, systemId }} />}
    </details>
  );
}

function SystemFormulas({ solved, valueSource, systemId }: SolvedProps & Pick<Props, "systemId">) {
  const { data, error } = useChainMatrices(solved, valueSource);
  const formulas = data?.systems[systemId]?.formulas;
  if (!formulas) return <ResultPlaceholder error={error} />;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="chain-formulas" tabIndex={0}>
        {formulas.map((tex) => (
          <Formula key={tex} tex={tex} />
        ))}
      </div>
      <CopyButton
        contentName="LaTeX"
        className="small outlined"
        getText={() => formulas.map((tex) => `\\[\n${tex}\n\\]\n`).join("")}
      />
    </>
  );
}
