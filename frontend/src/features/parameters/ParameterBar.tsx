import "./parameters.css";
import { X } from "lucide-react";
import { useLayoutEffect } from "react";

import { findParameter, setParameterValues } from "@/document/parameters";
import type { Formulas } from "@/scene/annotations";
import { CommandButton } from "@/session/controls/CommandButton";
import { applyEdit, useEditor } from "@/session/editor";
import { formulasSlice } from "@/session/results/formulas";
import { useIsStale } from "@/session/results/freshness";
import { ResultBoundary } from "@/session/results/ResultBoundary";
import type { SolveRequest } from "@/session/results/request";
import { useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { offeredValuesSlice } from "./linkValues";
import { formatEvaluated, ParameterRow } from "./ParameterRow";
import { type DescribedModel, useExpressions } from "./requests";

const BOUNDARY_ID = "parameters";
const NO_FORMULAS: Formulas = new Map();

/** A slider for each parameter. It also supplies the drawing's typeset expressions. */
export default function ParameterBar({ request }: { readonly request: SolveRequest }) {
  return (
    <ResultBoundary id={BOUNDARY_ID}>
      <LinkValuesOffer />
      <Sliders request={request} />
    </ResultBoundary>
  );
}

function Sliders({ request }: { readonly request: SolveRequest }) {
  const { data } = useExpressions(request);
  const isStale = useIsStale(BOUNDARY_ID);
  usePublishFormulas(data, isStale);
  const parameters = Object.entries(request.model.parameters ?? {});
  if (parameters.length === 0) return null;
  return (
    <section className="card parameter-bar" aria-label="Parameters" data-covers="bottom">
      <div className="parameter-sliders">
        {parameters.map(([name, parameter]) => (
          <ParameterRow key={name} {...{ name, parameter, isStale }} expressions={data} />
        ))}
      </div>
      <CommandButton id="edit-parameters" />
    </section>
  );
}

/** A formula's value is never displayed stale: the formula replaces it. */
function usePublishFormulas(data: DescribedModel | undefined, isStale: boolean): void {
  const session = useSession();
  const isEvaluated = useView((view) => view.evaluatesFormulas) && !isStale && data?.hasValues;
  useLayoutEffect(() => {
    const entries = Object.entries(data?.expressions ?? {}).map(([source, expression]) => {
      const valueText = isEvaluated && formatEvaluated(expression);
      const { text, tex } = expression;
      return [source, valueText ? { text: valueText } : { text, tex }] as const;
    });
    formulasSlice.set(session, { formulas: new Map(entries) });
    return () => formulasSlice.set(session, { formulas: NO_FORMULAS });
  }, [session, data, isEvaluated]);
}

function LinkValuesOffer() {
  const session = useSession();
  const values = offeredValuesSlice.useState((offer) => offer.values);
  const drawing = useEditor((editor) => editor.drawing);
  if (setParameterValues(drawing, values) === drawing) return null;
  const dismiss = () => offeredValuesSlice.set(session, { values: [] });
  const assignments = values.filter(([name]) => findParameter(drawing, name));
  return (
    <p className="card message link-values">
      This link has {assignments.map((entry) => entry.join(" = ")).join(", ")}.
      <button
        type="button"
        className="button small"
        onClick={() => {
          applyEdit(session, (current) => setParameterValues(current, values));
          dismiss();
        }}
      >
        Use these values
      </button>
      <button type="button" className="button small" aria-label="Keep my values" onClick={dismiss}>
        <X />
      </button>
    </p>
  );
}
