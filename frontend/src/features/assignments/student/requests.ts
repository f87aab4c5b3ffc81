import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { ApiError, queryClient } from "@/api/client";
import { createRandomId } from "@/drafts/draft";
import { useSingleMutation } from "@/shared/useSingleMutation";
import {
  type Credentials,
  fetchWork,
  type StudentWork,
  type SubmittedWork,
  submitWork,
} from "../api";
import { type StudentStorage, useStudentStorage } from "./studentRecord";

/** Polling picks up extensions and releases. */
const POLL_INTERVAL_MS = 60_000;
const UNMARKED_POLL_INTERVAL_MS = 5000;

function getQueryKey(id: string, key: string | null) {
  return ["student work", id, key];
}

/** Polls the student's work, and fetches it at once when any tab has submitted. */
export function useStudentWork(storage: StudentStorage, id: string, key: string | null) {
  const lastReceipt = storage.useStore((record) => record.lastReceipt);
  useEffect(() => {
    if (lastReceipt) queryClient.invalidateQueries({ queryKey: getQueryKey(id, key) });
  }, [id, key, lastReceipt]);
  return useQuery({
    queryKey: getQueryKey(id, key),
    queryFn: key ? () => fetchWork({ id, key }) : skipToken,
    staleTime: 0,
    structuralSharing: true,
    refetchInterval: ({ state }) =>
      state.data?.submission?.is_marked === false ? UNMARKED_POLL_INTERVAL_MS : POLL_INTERVAL_MS,
  });
}

/**
 * Submits work, and retries until the server responds. Each retry sends the work that was submitted
 * last, so a correction made during an outage replaces the unsent work and uses no further attempt.
 */
export function useSubmission(student: Credentials) {
  const storage = useStudentStorage();
  const queryKey = getQueryKey(student.id, student.key);
  const latestRequest = useRef({ work: {} as SubmittedWork, requestId: "" });
  const mutation = useSingleMutation({
    async mutationFn() {
      const { work, requestId } = latestRequest.current;
      return { work, submission: await submitWork(student, { ...work, request_id: requestId }) };
    },
    retry: (_failureCount, error) => !(error instanceof ApiError),
    onSuccess({ work, submission }) {
      queryClient.setQueryData<StudentWork>(
        queryKey,
        (previous) => previous && { ...previous, submission, submitted_work: work },
      );
      storage.updateState(() => ({ lastReceipt: submission.receipt }));
    },
    // A rejection may mean that the assignment has closed.
    onError: () => void queryClient.invalidateQueries({ queryKey }),
  });
  return {
    isPending: mutation.isPending,
    failureReason: mutation.failureReason,
    problems: mutation.error instanceof ApiError ? mutation.error.problems : undefined,
    sentWork: latestRequest.current.work,
    submit(work: SubmittedWork) {
      latestRequest.current = { work, requestId: createRandomId() };
      mutation.mutate();
    },
  };
}

export type SubmissionRequest = ReturnType<typeof useSubmission>;
