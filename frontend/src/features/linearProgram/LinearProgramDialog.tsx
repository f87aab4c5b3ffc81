import { DialogFrame } from "@/session/controls/DialogFrame";
import { isSolved, type Solved, useSolver } from "@/session/results/solver";
import { FormulaSections } from "@/views/equations/FormulaSections";
import { useLinearProgram } from "./linearProgram";

export default function LinearProgramDialog() {
  const result = useSolver((solver) => solver.result);
  return (
    <DialogFrame title="The linear program, written out">
      {isSolved(result) && <LinearProgramFormulas solved={result} />}
    </DialogFrame>
  );
}

function LinearProgramFormulas({ solved }: { solved: Solved }) {
  const { data, error } = useLinearProgram(solved);
  return <FormulaSections definition={data?.program.written} error={error} />;
}
