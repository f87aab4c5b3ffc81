import { typingSlice } from "@/session/commands/typingGuard";
import { editNoticeSlice, formatEditNotice, undoReportedEdits } from "@/session/editNotice";
import { useEditor } from "@/session/editor";
import { useSession } from "@/session/session";

/** Reports discarded typing, and the edit notice until the next edit. */
export function EditMessages() {
  const session = useSession();
  const { isTyping } = typingSlice.useState();
  const { notice } = editNoticeSlice.useState();
  const isCurrent = useEditor(({ drawing }) => drawing === notice?.after);
  return (
    <>
      {isTyping && <p className="card message caption">Typing is ignored: no field is open.</p>}
      {notice && isCurrent && (
        <p className="card message caption">
          {formatEditNotice(notice)}
          <button
            type="button"
            className="button small"
            onClick={() => undoReportedEdits(session, notice)}
          >
            Undo this
          </button>
        </p>
      )}
    </>
  );
}
