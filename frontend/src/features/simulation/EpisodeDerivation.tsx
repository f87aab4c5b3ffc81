import { clamp } from "@/shared/clamp";
import "./simulation.css";
import { Fragment } from "react";
import { formatSignedReward } from "@/scene/labelText";
import { Name } from "@/scene/Name";
import { formatModelNumber, type NumberStyle, toQuantity } from "@/shared/numbers";
import { usePreferences } from "@/shared/preferences";
import { useSize } from "@/shared/useSize";
import { Formula } from "@/views/equations/Formula";
import { formatInputTex, formatValueTex, parenthesizeNegative } from "@/views/equations/tex";
import type { Episode, EpisodeStep } from "./useEpisode";

/** The width of one step with names of typical length. */
const STEP_WIDTH_PX = 185;
const MAX_VISIBLE_STEPS = 4;

/** The most recent steps of an episode, above the discounted sum of its rewards so far. */
export function EpisodeDerivation({ episode, time }: { episode: Episode; time: number }) {
  const style = usePreferences((preferences) => preferences.numbers);
  const [lineRef, size] = useSize();
  const stepCapacity = Math.floor((size?.width ?? Infinity) / STEP_WIDTH_PX);
  const firstIndex = Math.max(0, time - clamp(stepCapacity, 1, MAX_VISIBLE_STEPS));
  const recentSteps = episode.steps.slice(firstIndex, time);
  const isLastStep = time === episode.steps.length;
  return (
    <>
      <p ref={lineRef} className="trajectory">
        {firstIndex > 0 && <span className="muted">…</span>}
        <VisitedState name={episode.steps[firstIndex]?.state ?? ""} />
        {recentSteps.map(({ action, reward, to }, index) => (
          <Fragment key={firstIndex + index}>
            <span className="trajectory-transition" data-terminates={to === null}>
              {action && <Name name={action} />}{" "}
              <b>
                {formatSignedReward(formatModelNumber({ value: reward }, style)) ||
                  (action ? "" : 0)}
              </b>
            </span>
            {to !== null && <VisitedState name={to} />}
          </Fragment>
        ))}
      </p>
      <p className="derivation-line">
        {formatReturnSum(episode.steps, firstIndex, time, style).map((tex, index) => (
          <Formula key={index} tex={tex} />
        ))}
        {!(isLastStep && episode.ended) && (
          <span className="muted">{isLastStep ? "when cut off" : "so far"}</span>
        )}
      </p>
    </>
  );
}

function VisitedState({ name }: { name: string }) {
  return (
    <span className="trajectory-state">
      <Name name={name} />
    </span>
  );
}

/**
 * Returns TeX segments between which a line may wrap. Steps before `firstIndex` are summed into one
 * term.
 */
function formatReturnSum(
  steps: readonly EpisodeStep[],
  firstIndex: number,
  time: number,
  style: NumberStyle,
) {
  const formatPartialReturn = (count: number) =>
    formatValueTex(toQuantity(steps[count - 1]?.total ?? 0), style);
  const discount = steps[1]?.weight ?? 1;
  const terms = steps.slice(firstIndex, time).map(({ reward }, index) => {
    const t = firstIndex + index;
    const rewardTex = formatInputTex({ value: reward }, style);
    if (t === 0) return rewardTex;
    const weight = `{${formatInputTex({ value: discount }, style)}}^{${t > 1 ? t : ""}} \\cdot `;
    return `{} + ${discount === 1 ? "" : weight}${parenthesizeNegative(rewardTex)}`;
  });
  const earlierTotal =
    firstIndex > 0
      ? [`\\underset{\\text{\\footnotesize earlier}}{${formatPartialReturn(firstIndex)}}`]
      : [];
  const result =
    time > 1 ? [`{} = \\mathbf{${formatPartialReturn(time)}}`] : time === 0 ? ["0"] : [];
  return ["G = {}", ...earlierTotal, ...terms, ...result];
}
