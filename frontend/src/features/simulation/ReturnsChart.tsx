import type { SolvedProps } from "@/session/registry";
import { SelectedCurve } from "@/views/sampling/Curves";
import { useReturns } from "./useReturns";

export default function ReturnsChart(props: SolvedProps) {
  const { data } = useReturns(props);
  return <SelectedCurve charts={data?.charts} />;
}
