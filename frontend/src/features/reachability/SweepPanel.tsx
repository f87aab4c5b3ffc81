import type { SolvedProps } from "@/session/registry";
import { PropertyEquation } from "./PropertyEquation";
import { PropertyFields } from "./PropertyFields";
import SweepChart from "./SweepChart";

export default function SweepPanel(props: SolvedProps) {
  return (
    <>
      <PropertyFields />
      <SweepChart {...props} />
      <PropertyEquation {...props} />
    </>
  );
}
