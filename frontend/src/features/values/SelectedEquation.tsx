import { useState } from "react";
import { findEnclosingAction, findEnclosingState } from "@/document/drawing";
import { hasListedTransitions } from "@/document/generators";
import { useEditor } from "@/session/editor";
import type { SolvedProps } from "@/session/registry";
import { OnScreenBoundary } from "@/session/results/ResultBoundary";
import { Section } from "@/shared/Section";
import { useEquation } from "@/views/equations/requests";
import { getUnnamedAction, WorkedEquation } from "@/views/equations/WorkedEquation";
import { ActionList } from "./ActionList";

/** The Bellman equation of the one selected state, or of the selected action or arrow. */
export function SelectedEquation(props: SolvedProps) {
  const [id = "", ...otherIds] = useEditor((editor) => editor.selection);
  const { drawing } = props.solved.request;
  const action = findEnclosingAction(drawing, id);
  const state = findEnclosingState(drawing, id);
  if (!state || otherIds.length > 0) return null;
  return (
    <OnScreenBoundary>
      <EquationSection {...props} state={state.name} action={action?.name} />
    </OnScreenBoundary>
  );
}

function EquationSection(props: SolvedProps & { state: string; action?: string }) {
  const [listedAction, setListedAction] = useState<string>();
  const { action: drawnAction, ...request } = props;
  const isListed = hasListedTransitions(request.solved.request.drawing);
  const action = isListed ? drawnAction : listedAction;
  const { data, error } = useEquation(request);
  if (error) return <p className="callout">{error.message}</p>;
  if (!data) return null;
  const { state, operator, terms } = data.equation;
  const term = terms.find((candidate) => state === request.state && candidate.action === action);
  return (
    <Section title={`Bellman ${operator === "sum" ? "expectation" : "optimality"} equation`}>
      {!isListed && (
        <ActionList
          equation={data.equation}
          valueSource={request.valueSource}
          selectedAction={action}
          onSelect={setListedAction}
        />
      )}
      <WorkedEquation
        key={`${state}/${action}`}
        {...data}
        action={term?.action ?? getUnnamedAction(data.equation)}
      />
      {operator === "sum" && term?.weight.value === 0 && (
        <p className="muted footnote">
          The policy never takes this action. This is the value of taking it once, and following the
          policy from then on.
        </p>
      )}
    </Section>
  );
}
