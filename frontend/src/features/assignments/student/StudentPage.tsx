import "@/views/questions/worksheet.css";
import "../assignments.css";
import { lazy, useEffect, useState } from "react";
import { ApiError } from "@/api/client";
import { RequestStatus } from "@/views/questions/RequestStatus";
import { hasErrorCode } from "../api";
import { useLinkKey } from "../links";
import { AnswerSheet } from "./AnswerSheet";
import { JoinForm } from "./JoinForm";
import { useStudentWork } from "./requests";
import { createStudentStorage, StudentStorageContext } from "./studentRecord";

const DrawingSheet = lazy(() => import("./DrawingSheet"));

/** A student's page. It requests no values, and its session never solves. */
export default function StudentPage({ id }: { readonly id: string }) {
  const [storage] = useState(() => createStudentStorage(id));
  useEffect(() => storage.followOtherTabs(), [storage]);
  const [linkKey, removeLinkKey] = useLinkKey();
  const storedKey = storage.useStore((record) => record.key);
  const key = linkKey ?? storedKey;
  const request = useStudentWork(storage, id, key);
  const work = request.error instanceof ApiError ? undefined : request.data;
  const isKeyValid = work !== undefined;
  useEffect(() => {
    // Only a valid key replaces the stored one, so a truncated link loses nothing.
    if (!linkKey || !isKeyValid) return;
    storage.updateState(() => ({ key: linkKey }));
    removeLinkKey();
  }, [storage, linkKey, isKeyValid, removeLinkKey]);

  function renderContent() {
    if (key && work) {
      const props = { student: { id, key }, work };
      if (!work.drawing_task) return <AnswerSheet {...props} />;
      return <DrawingSheet key={work.student_id} {...props} task={work.drawing_task} />;
    }
    const isKeyRejected = hasErrorCode(request.error, "wrong-key");
    return (
      <main className="worksheet">
        {key && !isKeyRejected ? (
          <RequestStatus request={request} />
        ) : (
          <JoinForm id={id} isKeyRejected={isKeyRejected} onJoin={removeLinkKey} />
        )}
      </main>
    );
  }

  return <StudentStorageContext value={storage}>{renderContent()}</StudentStorageContext>;
}
