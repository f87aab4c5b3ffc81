import { memo } from "react";
import { Name } from "@/scene/Name";
import type { SolvedProps } from "@/session/registry";
import { Notes } from "@/views/Diagnostics";
import { RequestErrors } from "@/views/runs/RequestErrors";
import { AllCurves } from "@/views/sampling/Curves";
import { Scrubber } from "@/views/sampling/Scrubber";
import { SamplingField, SeedField, StartStateField } from "@/views/sampling/SettingFields";
import { samplingViewState } from "@/views/sampling/viewState";
import { useReturns } from "./useReturns";

export default memo(function ReturnsPanel(props: SolvedProps) {
  const { solved } = props;
  const { data, error } = useReturns(props);
  const episodes = samplingViewState.useState((view) => view.episodeCount);
  return (
    <>
      <div className="run-settings">
        <StartStateField solved={solved} />
        <div className="learn-settings">
          <SamplingField name="episodeCount" />
          <SeedField />
          <SamplingField name="maxSteps" />
        </div>
        <Scrubber unit="episode" lastPosition={episodes} />
      </div>
      <RequestErrors solved={solved} error={error} />
      <AllCurves charts={data?.charts} />
      {data && (
        <p className="callout">
          <Name name={data.summary} />
        </p>
      )}
      {data && <Notes solved={solved} notes={data.notes} />}
    </>
  );
});
