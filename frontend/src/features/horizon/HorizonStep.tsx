import { useMemo } from "react";
import type { SolvedProps } from "@/session/registry";
import { useShowOverlay } from "@/session/results/overlay";
import { useStepRange } from "@/session/stepping";
import { useView } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";
import { buildRowOverlay } from "@/views/runs/rowOverlay";
import { getStageAtStep, type Plan, usePlan } from "./usePlan";

export default function HorizonStep({ solved }: SolvedProps) {
  const { data: plan } = usePlan(solved);
  const step = useView((view) => view.sweep ?? 0);
  useStepRange(plan?.stages);
  useShowOverlay(
    useMemo(
      () => (plan ? buildStageOverlay(plan, getStageAtStep(step, plan)) : null),
      [plan, step],
    ),
  );
  return null;
}

function buildStageOverlay(plan: Plan, stage: number) {
  const remainingCount = plan.stages - stage;
  const decisions = pluralize(remainingCount, "decision");
  return buildRowOverlay(
    plan,
    stage,
    stage,
    `Stage ${stage}: ${remainingCount ? `${decisions} left` : "final rewards"}`,
  );
}
