import "@/shared/panel.css";
import { useEffect, useLayoutEffect, useState } from "react";
import { findById, findEnclosingAction } from "@/document/drawing";
import { toDocument } from "@/document/file";
import { Canvas } from "@/editor/canvas/Canvas";
import { zoomToFit } from "@/editor/canvas/viewport";
import { EditMessages } from "@/editor/EditMessages";
import ActionFields from "@/editor/inspector/ActionFields";
import StateFields from "@/editor/inspector/StateFields";
import { DEFAULT_LAYERS } from "@/scene/annotations";
import { bindShortcuts } from "@/session/commands/keyboard";
import { CommandButton } from "@/session/controls/CommandButton";
import { TextField } from "@/session/controls/TextField";
import { commitGesture, getDrawing, setDiscount, useEditor } from "@/session/editor";
import { useAnnotations } from "@/session/results/annotations";
import { SessionContext, useSession } from "@/session/session";
import { useNotification } from "@/shared/notification";
import { Section } from "@/shared/Section";
import type { DrawingTask } from "../api";
import {
  createDrawingSession,
  highlightProblems,
  isSameDocument,
  synchronizeDrawing,
} from "./drawingSession";
import { useSubmission } from "./requests";
import {
  AssignmentTerms,
  PersonalLinkControls,
  type SheetProps,
  SubmissionPanel,
} from "./SubmissionPanel";
import { findDraft, useStudentStorage } from "./studentRecord";

const LAYERS = { ...DEFAULT_LAYERS, values: false };

interface Props extends SheetProps {
  readonly task: DrawingTask;
}

/** The editor for "Draw this MDP", beside the teacher's description. */
export default function DrawingSheet(props: Props) {
  const { work, task } = props;
  const storage = useStudentStorage();
  const [session] = useState(() => {
    const draft = findDraft(storage.useStore.getState(), work.student_id);
    return createDrawingSession(task, draft?.model ?? work.submitted_work?.model);
  });
  useLayoutEffect(() => bindShortcuts(session), [session]);
  useEffect(() => zoomToFit(session), [session]);
  useEffect(
    () => synchronizeDrawing(session, storage, work.student_id),
    [session, storage, work.student_id],
  );
  return (
    <SessionContext value={session}>
      <div className="page drawing-sheet">
        <header className="page-top">
          <DrawingTools />
        </header>
        <main className="page-main">
          <DrawingCanvas />
        </main>
        <footer className="page-bottom" data-covers="bottom">
          <DrawingHint />
        </footer>
        <TaskPanel {...props} />
      </div>
    </SessionContext>
  );
}

function DrawingCanvas() {
  return <Canvas annotations={useAnnotations()} layers={LAYERS} />;
}

function DrawingTools() {
  return (
    <fieldset className="card bar" aria-label="Tools" data-covers="top">
      <CommandButton id="tool-select" />
      <CommandButton id="tool-state" text="State" />
      <CommandButton id="tool-action" text="Action" />
      <CommandButton id="tool-arrow" text="Transition" />
      <span className="bar-rule" />
      <CommandButton id="undo" />
      <CommandButton id="redo" />
      <CommandButton id="tidy" />
      <CommandButton id="fit" />
    </fieldset>
  );
}

function DrawingHint() {
  const notification = useNotification();
  const hasArrows = useEditor(({ drawing }) => drawing.outcomes.length > 0);
  return (
    <div className="messages" role="status">
      {notification && <p className="card message danger">{notification}</p>}
      <EditMessages />
      {!hasArrows && (
        <p className="card message">
          Double-click to add a state. Drag from its rim to connect it.
        </p>
      )}
    </div>
  );
}

function TaskPanel({ student, work, task }: Props) {
  const session = useSession();
  const drawing = useEditor((editor) => editor.drawing);
  const request = useSubmission(student);
  const { problems } = request;
  useEffect(() => highlightProblems(session, problems ?? []), [session, problems]);
  const submittedModel = work.submitted_work?.model;

  function submitDrawing() {
    commitGesture(session);
    request.submit({ model: toDocument(getDrawing(session)) });
  }

  return (
    <aside className="card panel" aria-label="Task" data-covers="right">
      <div className="panel-body">
        <p className="kind">Draw this MDP</p>
        <h1>{work.assignment.title || "Untitled"}</h1>
        <AssignmentTerms work={work} />
        <p className="description">{task.description}</p>
        <p className="muted">
          Choose your own names and layout. {task.needs_start && "Mark where the process starts."}
        </p>
        <ModelSettings task={task} />
        <SelectionFields />
        <SubmissionPanel
          {...{ work, request }}
          isChanged={!submittedModel || !isSameDocument(drawing, submittedModel)}
          onSubmit={submitDrawing}
        />
        <PersonalLinkControls student={student} />
      </div>
    </aside>
  );
}

function ModelSettings({ task }: Pick<Props, "task">) {
  const session = useSession();
  const discount = useEditor(({ drawing }) => drawing.discount);
  if (task.discount !== undefined)
    return (
      <p>
        The discount is <strong>γ = {task.discount}</strong>.
        {task.objective === "min" && " Write costs in place of rewards: less is better."}
      </p>
    );
  return (
    <Section title="Discount and objective">
      <div className="row">
        <TextField
          label="Discount"
          className="number"
          value={discount}
          onCommit={(text) => setDiscount(session, text)}
        />
        <CommandButton id="max" text="Maximise rewards" className="outlined" />
        <CommandButton id="min" text="Minimise costs" className="outlined" />
      </div>
    </Section>
  );
}

function SelectionFields() {
  const { drawing, selection } = useEditor();
  const [id = ""] = selection.size === 1 ? selection : [];
  const state = findById(drawing.states, id);
  const action = findEnclosingAction(drawing, id);
  if (state) return <StateFields key={id} {...{ drawing, state }} results={null} hidesPolicy />;
  return action && <ActionFields key={action.id} {...{ drawing, action }} results={null} />;
}
