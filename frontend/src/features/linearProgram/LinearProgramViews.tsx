/** The panel, summary and overlay of the linear program. */

import "./linearProgram.css";
import { Sigma } from "lucide-react";
import { ApiError } from "@/api/client";
import type { LinearProgram } from "@/api/types";
import { openDialog } from "@/session/dialogs";
import { setDiscount } from "@/session/editor";
import { hideColumn } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import type { Solved } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { FormattedNumber } from "@/shared/FormattedNumber";
import { formatErrorBound } from "@/shared/numbers";
import { SelectField } from "@/shared/SelectField";
import { NumberStylePicker } from "@/views/analyses/NumberStylePicker";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import "@/views/runs/runs.css";
import { Section } from "@/shared/Section";
import { ColumnPicker } from "@/views/analyses/ColumnPicker";
import { ColumnTable } from "@/views/analyses/ColumnTable";
import { useColumnOverlay } from "@/views/analyses/columns";
import { Notes } from "@/views/Diagnostics";
import { Formula } from "@/views/equations/Formula";
import { Constraints } from "./Constraints";
import { isAverageProgram, toRowQuantity, useLinearProgram } from "./linearProgram";
import { linearProgramViewState } from "./viewState";

const CRITERION_OPTIONS = [
  ["discounted", "Discounted total"],
  ["average", "Average reward"],
] as const;

function LinearProgramPanel(props: SolvedProps) {
  const session = useSession();
  return (
    <>
      <div className="run-settings">
        <SelectField
          label="Criterion"
          options={CRITERION_OPTIONS}
          value={linearProgramViewState.useState((view) => view.criterion)}
          onChange={(criterion) => {
            linearProgramViewState.set(session, { criterion });
            hideColumn(session);
          }}
        />
      </div>
      <LinearProgramResults {...props} />
    </>
  );
}

function LinearProgramResults({ solved }: SolvedProps) {
  const session = useSession();
  const { data, error } = useLinearProgram(solved);
  if (!data) return <LinearProgramPlaceholder solved={solved} error={error} />;
  const { program, columns } = data;
  return (
    <>
      <Section title="The two programs" aside={<WeightsCheckbox />}>
        <PrimalAndDual program={program} />
        <button
          type="button"
          className="button outlined full-program-button"
          onClick={() => openDialog(session, "program")}
        >
          <Sigma /> With this model’s numbers
        </button>
      </Section>
      <Section title="Solutions" aside={formatAccuracy(program)}>
        <ColumnTable
          label="Solutions"
          solved={data.solved}
          columns={columns.filter(({ byAction }) => !byAction)}
        />
        <ColumnPicker columns={columns.filter(({ byAction }) => byAction)} />
        <Notes solved={data.solved} notes={program.notes} />
      </Section>
      <Section title="Complementary slackness" aside="select a state">
        <Constraints {...data} initialCount={8} />
        <p className="muted">
          Only an action whose constraint is tight can have <var>x</var> above 0. Those that do are
          the policy.
        </p>
      </Section>
      <NumberStylePicker />
    </>
  );
}

function formatAccuracy(program: LinearProgram): string {
  if (program.values.exact) return "exact";
  const bound = formatErrorBound(program.error_bound);
  if (isAverageProgram(program)) return `g within ${bound}`;
  return `v within ${bound}, x within ${formatErrorBound(program.occupation_error)}`;
}

function LinearProgramSummary({ solved }: SolvedProps) {
  const { data, error } = useLinearProgram(solved);
  if (!data) return <LinearProgramPlaceholder solved={solved} error={error} />;
  return (
    <Section title="The linear program" aside={<WeightsCheckbox />}>
      <ColumnPicker columns={data.columns} />
      <PrimalAndDual program={data.program} />
      <Constraints {...data} initialCount={4} />
    </Section>
  );
}

function LinearProgramOverlay({ solved }: SolvedProps) {
  const { data } = useLinearProgram(solved);
  useColumnOverlay(data?.solved, data?.columns);
  return null;
}

/** The primal and the dual in general form, each with its optimum. */
function PrimalAndDual({ program }: { program: LinearProgram }) {
  const renderProgram = (name: string, { general, optimum }: LinearProgram["primal"]) => (
    <figure className="program" aria-label={name}>
      <figcaption>
        {name}
        <span>
          <span className="muted">optimum</span>{" "}
          <FormattedNumber quantity={toRowQuantity(optimum)} />
        </span>
      </figcaption>
      <Formula tex={general} />
    </figure>
  );
  return (
    <>
      {renderProgram("Primal", program.primal)}
      {renderProgram("Dual", program.dual)}
    </>
  );
}

function WeightsCheckbox() {
  const session = useSession();
  const isUniform = linearProgramViewState.useState((view) => view.weights === "uniform");
  return (
    <label className="check" title="Otherwise the weights α are the start distribution">
      <input
        type="checkbox"
        checked={isUniform}
        onChange={() =>
          linearProgramViewState.set(session, { weights: isUniform ? "start" : "uniform" })
        }
      />
      uniform α
    </label>
  );
}

/** A loading message, or the error of the linear program request. */
function LinearProgramPlaceholder({ solved, error }: { solved: Solved; error: Error | null }) {
  const session = useSession();
  const isDiscounted = linearProgramViewState.useState((view) => view.criterion === "discounted");
  const isRejectedAtOne =
    error instanceof ApiError && isDiscounted && solved.solution.weights?.discount.value === 1;
  return (
    <div className="program-placeholder">
      <ResultPlaceholder error={error} />
      {isRejectedAtOne && (
        <button
          type="button"
          className="button outlined"
          onClick={() => setDiscount(session, "0.9")}
        >
          Set γ to 0.9
        </button>
      )}
    </div>
  );
}

export default {
  Panel: LinearProgramPanel,
  Summary: LinearProgramSummary,
  Overlay: LinearProgramOverlay,
};
