import "@/views/equations/system.css";
import { Maximize2, Minimize2 } from "lucide-react";
import { useEffect } from "react";
import { zoomToFit } from "@/editor/canvas/viewport";
import { Name } from "@/scene/Name";
import type { SolvedProps } from "@/session/registry";
import { useSession } from "@/session/session";
import { useView, viewState } from "@/session/view/view";
import { CopyButton } from "@/shared/CopyButton";
import { formatErrorBound } from "@/shared/numbers";
import { Section } from "@/shared/Section";
import { PolicyMatrixSymbol, ValueSymbol } from "@/shared/Symbols";
import { Tooltip } from "@/shared/Tooltip";
import { MatrixSymbol, useSystemStyles } from "@/views/equations/cells";
import { HeatMap } from "@/views/equations/HeatMap";
import { fetchSystemSource, useLinearSystem } from "@/views/equations/requests";
import { SystemTable } from "@/views/equations/SystemTable";
import type { System } from "@/views/equations/system";
import { MATRIX_IDS, matrixViewState } from "@/views/equations/viewState";
import { BracketedSystem } from "./BracketedSystem";

/**
 * With more states, the matrix is shown as a heat map and each row lists only its non-zero entries.
 */
const MAX_DENSE_COLUMNS = { narrow: 7, wide: 16 };
const MAX_COPYABLE_STATES = 100;
const LATEX_FORMATS = { transitions: "matrices-latex", system: "system-latex" } as const;
const MATRIX_LABELS = { transitions: "Show P", system: "Show I − γP" };

/** P^π or I − γP^π, with R^π and the values. */
export function LinearSystem(props: SolvedProps) {
  const { data: system, error } = useLinearSystem(props);
  // While new matrices load, the previous ones are shown with their own solution.
  const { solved, valueSource } = system ?? props;
  const { exact, error_bound } = solved.solution[valueSource];
  return (
    <Section
      title={
        <>
          <span className="math">
            (<MatrixSymbol matrix="system" />) <ValueSymbol letter="v" valueSource={valueSource} />{" "}
            = <PolicyMatrixSymbol letter="R" />
          </span>
          {valueSource === "optimal" && <span className="section-aside"> for an optimal π</span>}
        </>
      }
      aside={exact ? "solved exactly" : `floating point, within ${formatErrorBound(error_bound)}`}
    >
      {error && <p className="callout">{error.message}</p>}
      {system && <Matrices system={system} />}
    </Section>
  );
}

function Matrices({ system }: { readonly system: System }) {
  const session = useSession();
  const matrix = matrixViewState.useState((view) => view.matrix);
  const isPanelWide = useView((view) => view.isPanelWide);
  const systemProps = { system, matrix, styles: useSystemStyles(system, matrix) };
  const size = system.rows.length;
  const isDense = size <= MAX_DENSE_COLUMNS[isPanelWide ? "wide" : "narrow"];
  useEffect(() => {
    if (!isPanelWide) return;
    // The wide panel shrinks the viewport. Refit now, and again one frame after the panel narrows.
    zoomToFit(session);
    return () => void requestAnimationFrame(() => zoomToFit(session));
  }, [session, isPanelWide]);
  return (
    <>
      <div className="system-tools" data-wide={isPanelWide}>
        {MATRIX_IDS.map((id) => (
          <button
            key={id}
            type="button"
            className="button small"
            aria-label={MATRIX_LABELS[id]}
            aria-pressed={id === matrix}
            onClick={() => matrixViewState.set(session, { matrix: id })}
          >
            <MatrixSymbol matrix={id} />
          </button>
        ))}
        <span className="spacer" />
        {size <= MAX_COPYABLE_STATES && (
          <>
            <CopyButton
              contentName="LaTeX"
              getText={() => fetchSystemSource(system, LATEX_FORMATS[matrix])}
            />
            <CopyButton
              contentName="NumPy"
              getText={() => fetchSystemSource(system, "matrices-numpy")}
            />
          </>
        )}
        <Tooltip label={isPanelWide ? "Narrow the panel" : "Widen the panel"}>
          <button
            type="button"
            className="button small"
            aria-label="Widen the panel"
            aria-pressed={isPanelWide}
            onClick={() => viewState.set(session, { isPanelWide: !isPanelWide })}
          >
            {isPanelWide ? <Minimize2 /> : <Maximize2 />}
          </button>
        </Tooltip>
      </div>
      {!isDense && <HeatMap {...systemProps} />}
      {isDense && isPanelWide ? (
        <BracketedSystem {...systemProps} />
      ) : (
        <SystemTable {...systemProps} isDense={isDense} />
      )}
      <TerminalStatesNote system={system} />
    </>
  );
}

function TerminalStatesNote({ system }: { readonly system: System }) {
  const [firstTerminal, ...otherTerminals] = system.rows.filter(
    ({ arrows }) => arrows.length === 0,
  );
  if (!firstTerminal) return null;
  const isPlural = otherTerminals.length > 0;
  return (
    <p className="muted footnote">
      <Name name={firstTerminal.state.name} />{" "}
      {isPlural ? `and ${otherTerminals.length} more are` : "is"} terminal. Nothing follows, so{" "}
      {isPlural ? "each one’s" : "its"} row of <PolicyMatrixSymbol letter="P" /> is 0 and its value
      is its own reward.
    </p>
  );
}
