import "./analysis.css";
import { useAnalyses, useSelectedAnalysis } from "@/session/methods";
import { OptionButtons } from "@/shared/OptionButtons";

export function AnalysisPicker({ onSelect }: { onSelect: (id: string) => void }) {
  const analyses = useAnalyses();
  const selectedId = useSelectedAnalysis().id;
  return (
    <fieldset className="bar-group analyses" aria-label="Analysis">
      <OptionButtons
        options={analyses.map(({ id, label }) => [id, label])}
        value={selectedId}
        onChange={onSelect}
      />
    </fieldset>
  );
}
