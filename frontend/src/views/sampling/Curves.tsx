import { OptionButtons } from "@/shared/OptionButtons";
import "./sampling.css";
import { useSession } from "@/session/session";
import { Chart } from "@/shared/charts/Chart";
import type { CursorProps } from "@/shared/charts/Plot";
import { Section } from "@/shared/Section";
import { CURVE_IDS, type CurveId, samplingViewState } from "./viewState";

const CURVE_LABELS: Record<CurveId, { title: string; aside: string }> = {
  first_action: { title: "First action", aside: "how often it is optimal" },
  error: { title: "Error", aside: "against the exact values" },
  start: { title: "Value of the start", aside: "dashed: the exact value" },
  returns: { title: "Return", aside: "earned while learning" },
  histogram: { title: "Returns", aside: "the frequency of each" },
  mean: { title: "Mean return", aside: "by the number of episodes" },
};

interface Props extends CursorProps {
  /** Undefined while loading. */
  charts: Partial<Record<CurveId, object>> | undefined;
}

export function AllCurves(props: Props) {
  return listAvailableCurves(props).map((id) => <Curve key={id} id={id} {...props} />);
}

/** One chart with a selector, for the projection. */
export function SelectedCurve(props: Props) {
  const session = useSession();
  const ids = listAvailableCurves(props);
  const selectedId = samplingViewState.useState(({ curve }) =>
    ids.includes(curve) ? curve : ids[0],
  );
  if (!selectedId) return null;
  return (
    <div className="selected-curve">
      <fieldset className="bar-group" aria-label="Charts">
        <OptionButtons
          options={ids.map((id) => [id, CURVE_LABELS[id].title])}
          value={selectedId}
          onChange={(curve) => samplingViewState.set(session, { curve })}
        />
      </fieldset>
      <Curve key={selectedId} id={selectedId} {...props} />
    </div>
  );
}

function listAvailableCurves({ charts }: Props): CurveId[] {
  return CURVE_IDS.filter((id) => charts?.[id]);
}

function Curve({ id, charts, ...cursorProps }: Props & { id: CurveId }) {
  const hasEpisodeAxis = id !== "histogram";
  return (
    <Section {...CURVE_LABELS[id]}>
      <Chart
        label={CURVE_LABELS[id].title}
        figure={charts?.[id]}
        {...(hasEpisodeAxis && cursorProps)}
      />
    </Section>
  );
}
