/** The panel, summary and overlay of the analysis of recorded episodes. */

import "./episodes.css";
import { useMemo } from "react";
import { applyEstimate } from "@/document/episodes";
import { fromDocument } from "@/document/file";
import { isDrawnAsCells } from "@/document/generators";
import { openAsNewDraft } from "@/drafts/links";
import { CommandButton } from "@/session/controls/CommandButton";
import { getDrawing } from "@/session/editor";
import { showEpisodesAnalysis } from "@/session/episodes";
import { hideColumn } from "@/session/methods";
import type { SolvedProps } from "@/session/registry";
import { ensureLayout } from "@/session/requests/expansion";
import { useShowOverlay } from "@/session/results/overlay";
import { type Session, useSession } from "@/session/session";
import { useView } from "@/session/view/view";
import { AsyncButton } from "@/shared/AsyncButton";
import { pluralize } from "@/shared/pluralize";
import { Section } from "@/shared/Section";
import { POLICY_LABELS } from "@/views/analyses/columns";
import { ResultPlaceholder } from "@/views/analyses/ResultPlaceholder";
import { buildValueColumns } from "./columns";
import { EpisodeList } from "./EpisodeList";
import { CountTable, ValueTable } from "./EstimateTables";
import { type EstimateResult, fetchEpisodes, useEstimate } from "./requests";

const MAX_LISTED_STATES = 8;

function EstimatePanel({ solved, valueSource }: SolvedProps) {
  const { data, error } = useEstimate(solved, valueSource);
  const episodes = solved.request.drawing.episodes ?? [];
  return (
    <>
      <Section
        title="Recorded episodes"
        aside={<CommandButton id="edit-episodes" text="Edit" className="small" />}
      >
        <EpisodeList episodes={episodes} maxEpisodes={12} maxSteps={12} />
        <div className="row">
          <CommandButton id="learn-recorded" text="Learn from them" className="outlined" />
        </div>
      </Section>
      {data ? <EstimateSections result={data} /> : <ResultPlaceholder error={error} />}
    </>
  );
}

function EstimateSections({ result }: { result: EstimateResult }) {
  const session = useSession();
  const { known, step_count: stepCount, unknown_states: unknownStates } = result.estimate;
  return (
    <>
      <Section title="Values" aside={POLICY_LABELS[result.valueSource]}>
        <ValueTable result={result} />
        {known && (
          <p className="muted">
            The estimate has only the recorded actions, and a state that no step leaves is terminal
            in it.
            {result.valueSource === "policy" &&
              " Where the policy needs another action, the recorded frequencies replace it."}
          </p>
        )}
        {unknownStates.length > 0 && (
          <p className="callout">
            This model lacks {pluralize(unknownStates.length, "recorded state")}:{" "}
            {unknownStates.slice(0, MAX_LISTED_STATES).join(", ")}
            {unknownStates.length > MAX_LISTED_STATES ? ", …" : "."}
          </p>
        )}
      </Section>
      <Section title="Transitions" aside={`in ${pluralize(stepCount, "step")}`}>
        <CountTable estimate={result.estimate} />
        {known && (
          <div className="row">
            <AsyncButton label="Open the estimated model" onRun={() => openEstimate(session)} />
          </div>
        )}
      </Section>
    </>
  );
}

/** Opens the estimate of the drawing's episodes as a new drawing, with the same positions. */
async function openEstimate(session: Session): Promise<void> {
  const drawing = getDrawing(session);
  const { title, parameters, episodes, states } = drawing;
  const { estimate: document } = await fetchEpisodes(drawing);
  const estimate = fromDocument({ ...document, parameters, episodes });
  // The cells of a grid are too close together for a graph.
  const positioned = isDrawnAsCells(drawing)
    ? estimate
    : applyEstimate({ ...estimate, states }, estimate);
  const newTitle = title ? `${title}, estimated` : "Estimated model";
  await openAsNewDraft(session, await ensureLayout({ ...positioned, title: newTitle }));
  showEpisodesAnalysis(session);
}

function EstimateSummary({ solved, valueSource }: SolvedProps) {
  const { data, error } = useEstimate(solved, valueSource);
  return (
    <Section title="Recorded episodes" aside={POLICY_LABELS[valueSource]}>
      <EpisodeList episodes={solved.request.drawing.episodes ?? []} maxEpisodes={4} maxSteps={5} />
      {data ? <ValueTable result={data} /> : <ResultPlaceholder error={error} />}
    </Section>
  );
}

function EstimateOverlay({ solved, valueSource }: SolvedProps) {
  const { data } = useEstimate(solved, valueSource);
  const columnId = useView((view) => view.column);
  useShowOverlay(
    useMemo(() => {
      const column = data && buildValueColumns(data).find(({ id }) => id === columnId);
      if (!data || !column) return null;
      const { caption, values } = column;
      const actions = data.valueSource === "optimal" ? column.actions : undefined;
      return { solved: data.solved, caption, values, actions, close: hideColumn };
    }, [data, columnId]),
  );
  return null;
}

export default { Panel: EstimatePanel, Summary: EstimateSummary, Overlay: EstimateOverlay };
