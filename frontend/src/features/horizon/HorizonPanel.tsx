import { useEffect, useEffectEvent } from "react";
import { editHorizon } from "@/document/algorithmSettings";
import { applyViewerEdit, useEditor } from "@/session/editor";
import type { SolvedProps } from "@/session/registry";
import { useSession } from "@/session/session";
import { isStepping, showSweep } from "@/session/stepping";
import { formatErrorBound } from "@/shared/numbers";
import { Section } from "@/shared/Section";
import { IntegerField } from "@/views/runs/IntegerField";
import { RequestErrors } from "@/views/runs/RequestErrors";
import { SettingRow } from "@/views/runs/SettingRow";
import { StageTable } from "./StageTable";
import { usePlan } from "./usePlan";

export default function HorizonPanel({ solved }: SolvedProps) {
  const session = useSession();
  const { data: plan, error } = usePlan(solved);
  const stages =
    useEditor(({ drawing }) => drawing.algorithmSettings?.horizon?.stages) ?? plan?.stages;
  const accuracy = plan && (plan.exact ? "exact" : `within ${formatErrorBound(plan.error_bound)}`);
  const hasPlan = plan !== undefined;
  const showFirstStage = useEffectEvent(() => {
    if (plan && !isStepping(session)) showSweep(session, plan.stages);
  });
  // Otherwise the diagram would keep the infinite-horizon values beside this table.
  useEffect(() => {
    if (hasPlan) showFirstStage();
  }, [hasPlan]);
  return (
    <>
      <div className="run-settings">
        <SettingRow label="Stages">
          <IntegerField
            label="Stages"
            permission="experiment"
            min={1}
            value={stages}
            onCommit={(stages) =>
              applyViewerEdit(session, (drawing) => editHorizon(drawing, { stages }))
            }
          />
        </SettingRow>
      </div>
      <RequestErrors solved={solved} error={error} />
      <Section title="Values and best actions" aside={accuracy}>
        <StageTable solved={solved} plan={plan} />
        <p className="muted">
          Each stage is one backup of the stage to its right, from the final rewards that you type.
          Click a stage to see it on the diagram.
        </p>
      </Section>
    </>
  );
}
