import { Slot } from "@/session/controls/Slot";
import "./follower.css";
import "./room.css";
import { lazy, useEffect } from "react";
import { zoomToFit } from "@/editor/canvas/viewport";
import { useActiveAnalysis } from "@/session/methods";
import { isSolved, useSolver } from "@/session/results/solver";
import { useSession } from "@/session/session";
import { useShowsValues, useSlideLabel } from "@/session/slide";
import { useView } from "@/session/view/view";
import { hasPendingQuestion, useVisibility } from "@/session/visibility";
import { LazyBoundary } from "@/shared/LazyBoundary";
import { getLinkPath } from "@/shared/urls";
import { useSize } from "@/shared/useSize";
import { AnalysisOverlay } from "@/views/analyses/AnalysisOverlay";
import { CurrentStep } from "@/views/runs/CurrentStep";
import { Caption } from "@/views/shell/Caption";
import { Dialogs } from "@/views/shell/Dialogs";
import { MainView } from "@/views/shell/MainView";
import { ResultStatus } from "@/views/shell/ResultStatus";
import { SidePanel } from "@/views/shell/SidePanel";
import { ValuesBar } from "@/views/shell/ValuesBar";
import { Ballot } from "./Ballot";
import { parseBroadcastView } from "./broadcastView";
import { FollowerBar } from "./FollowerBar";
import { followerSlice, followRoom } from "./follower";
import { SaveCopyButton } from "./SaveCopyButton";
import { streamSlice } from "./stream";

const FollowedAnalysis = lazy(() => import("./FollowedAnalysis"));
const FollowedSlideText = lazy(async () => ({
  default: (await import("./FollowedSlide")).FollowedSlideText,
}));
const FollowedSidePane = lazy(async () => ({
  default: (await import("./FollowedSlide")).FollowedSidePane,
}));
const ProjectedEquation = lazy(async () => ({
  default: (await import("@/views/runs/ProjectedEquation")).ProjectedEquation,
}));

/** In pixels. On a lower screen, such as a phone in landscape, the cards go beside the drawing. */
const MIN_STACKED_HEIGHT = 500;

/** A student's screen. It has no shortcuts and no menu, which could reveal hidden values. */
export default function FollowerPage({ id }: { id: string }) {
  const session = useSession();
  useEffect(() => followRoom(session, id), [session, id]);
  const hasJoined = followerSlice.useState(({ snapshot }) => snapshot !== null);
  const poll = followerSlice.useState(({ snapshot }) => snapshot?.poll);
  const isExploring = followerSlice.useState((follower) => follower.isExploring);
  const isAsking = hasPendingQuestion(useVisibility());
  // During a poll, the next sweep or a similar γ would reveal the answer.
  const hasControls = hasJoined && isExploring && !isAsking;
  const panelOpen = useView((view) => view.panelOpen);
  const analysis = useActiveAnalysis();
  const slide = useSlideLabel();
  const sidePane = useView((view) => view.sidePane);
  const showsValues = useShowsValues();
  const showsDerivation = !isAsking && !panelOpen;
  const [pageRef, size] = useSize();
  const [cardsRef, cardsSize] = useSize();
  // The histogram above the equation would leave too little height for the drawing on a laptop.
  const hasTallCards = Boolean(poll ?? slide) && !hasControls;
  const isSideBySide =
    size &&
    (hasTallCards || size.height < MIN_STACKED_HEIGHT) &&
    size.width > size.height &&
    !panelOpen;
  useEffect(() => size && cardsSize && zoomToFit(session), [session, size, cardsSize]);
  return (
    <div ref={pageRef} className="page follower" data-has-controls={hasControls}>
      <header className="page-top">
        <FollowerBar hasPanel={hasControls} />
      </header>
      {hasJoined && <MainView />}
      <footer
        ref={cardsRef}
        className="page-bottom"
        data-covers={isSideBySide ? "right" : "bottom"}
      >
        <div className="messages">
          <ResultStatus />
          {hasControls && !panelOpen && <SaveCopyButton />}
          <LessonLink />
          <Caption />
          {poll && <Ballot key={poll.number} room={id} poll={poll} />}
          {slide && !hasControls && (
            <LazyBoundary contentName="The slide">
              <FollowedSlideText label={slide} />
              {!isAsking && <FollowedSidePane />}
            </LazyBoundary>
          )}
          <div className="follower-derivation" hidden={!showsDerivation}>
            <CurrentStep />
            {showsDerivation &&
              (analysis ? (
                <LazyBoundary contentName="The analysis">
                  {!(slide && sidePane) && <FollowedAnalysis analysis={analysis} />}
                </LazyBoundary>
              ) : (
                showsValues && <EquationCard />
              ))}
          </div>
          <AnalysisOverlay />
        </div>
        <fieldset className="follower-parameters" disabled={!hasControls}>
          <Slot name="parameters" />
        </fieldset>
        {hasControls && <ValuesBar />}
      </footer>
      {hasControls && <SidePanel />}
      <Dialogs />
    </div>
  );
}

/** Once the room has ended, a link to the lesson that it presented. */
function LessonLink() {
  const hasEnded = streamSlice.useState(({ status }) => status === "ended");
  const lessonId = followerSlice.useState(
    ({ snapshot }) => parseBroadcastView(snapshot?.view).lessonId,
  );
  if (!hasEnded || !lessonId) return null;
  return (
    <a className="card message viewer-action" href={getLinkPath("lesson", lessonId)}>
      Go through the lesson at your own pace
    </a>
  );
}

function EquationCard() {
  const result = useSolver((solver) => solver.result);
  const valueSource = useView((view) => view.valueSource);
  if (!isSolved(result)) return null;
  return (
    <div className="card follower-equation">
      <LazyBoundary contentName="The equation">
        <ProjectedEquation solved={result} valueSource={valueSource} />
      </LazyBoundary>
    </div>
  );
}
