import "@/views/sharing/share.css";
import "./room.css";
import { useEffect } from "react";
import { zoomToFit } from "@/editor/canvas/viewport";
import { usePermission } from "@/session/permissions";
import { getRootSession, useSession } from "@/session/session";
import { QrCode } from "@/shared/QrCode";
import { AnswerHistogram, PollPrompt } from "@/views/polls/AnswerHistogram";
import { UnreachableWarning, usePublicOrigin } from "@/views/sharing/publicOrigin";
import type { HostedRoom } from "./hostedRoom";
import { presenterSlice, startPresenter } from "./presenter";
import { RoomControls } from "./RoomControls";
import { streamSlice } from "./stream";

/** The join code, the poll with its answers, and the presenter's buttons. */
export default function RoomPanel({ room }: { room: HostedRoom }) {
  const session = useSession();
  const isProjected = usePermission("project");
  const poll = streamSlice.useState(({ state }) => state?.question ?? null);
  const sendError = presenterSlice.useState((presenter) => presenter.sendError);
  useEffect(() => {
    startPresenter(getRootSession(session));
    // The panel covers part of the canvas while it is mounted.
    zoomToFit(session);
    return () => zoomToFit(session);
  }, [session]);
  return (
    <section
      className={isProjected ? "room projected" : "room card"}
      aria-label="Room"
      data-covers="left"
    >
      <JoinInstructions room={room} />
      {!poll && <UnreachableWarning />}
      {sendError && (
        <p className="share-warning" role="alert">
          The class does not see this yet. {sendError}
        </p>
      )}
      {poll && (
        <div className="poll">
          <PollPrompt poll={poll} />
          {!poll.truth && <p className="muted">{poll.answered} answered</p>}
          <AnswerHistogram poll={poll} />
        </div>
      )}
      <RoomControls room={room} poll={poll} />
    </section>
  );
}

function JoinInstructions({ room: { code } }: { room: HostedRoom }) {
  const { origin } = usePublicOrigin();
  const followerCount = streamSlice.useState(({ state }) => state?.present ?? 0);
  const isDisconnected = streamSlice.useState(({ status }) => status === "lost");
  return (
    <div className="join-instructions">
      <QrCode url={`${origin}/r/${code}`} />
      <p>
        {new URL(origin).host}
        <wbr />
        /join
      </p>
      <strong>{code}</strong>
      <p className="muted">{isDisconnected ? "Reconnecting…" : `${followerCount} here`}</p>
    </div>
  );
}
