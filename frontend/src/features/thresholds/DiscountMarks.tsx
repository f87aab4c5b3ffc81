import { useDeferredValue } from "react";
import { setDiscountValue } from "@/session/editor";
import { selectAnalysis } from "@/session/methods";
import { hasChoices } from "@/session/results/elementResults";
import { type SolveResult, useSolver } from "@/session/results/solver";
import { useOptionalResults } from "@/session/results/useResult";
import { useSession } from "@/session/session";
import { showTab } from "@/session/view/view";
import { ThresholdMarks } from "@/views/thresholds/ThresholdMarks";
import { useMarks } from "@/views/thresholds/useMarks";
import { toThresholdSet, useDiscountSweepQuery } from "./thresholds";

const MIN_DELAY_MS = 700;

/** The threshold marks of the discount slider. */
export default function DiscountMarks() {
  const result = useDeferredValue(useSolver((solver) => solver.result));
  return result && hasChoices(result.request.drawing) && <Marks result={result} />;
}

function Marks({ result }: { result: SolveResult }) {
  const session = useSession();
  const query = useDiscountSweepQuery(result.request, { charts: false });
  const { data: marks, anchor } = useMarks(result, query, MIN_DELAY_MS);
  const [analysis] = useOptionalResults([{ ...query, settings: { charts: true } }], false);
  const data = analysis ?? marks;
  return (
    <>
      {anchor}
      {data && (
        <ThresholdMarks
          set={toThresholdSet(data)}
          onSelect={(literal) => setDiscountValue(session, literal)}
          onShowDetails={() => {
            selectAnalysis(session, "discount");
            showTab(session, "analyse");
          }}
        />
      )}
    </>
  );
}
