/** What a student's browser stores for one assignment: the key, and the work as it is typed. */

import { createContext, use } from "react";
import type { MdpDocument } from "@/document/file";
import { createStorageMirror } from "@/shared/storageMirror";
import type { Answer } from "@/views/questions/worksheet";

export interface WorkInProgress {
  readonly answers?: readonly Answer[];
  readonly model?: MdpDocument;
}

interface StudentRecord {
  readonly key: string | null;
  /** The key of an enrolment that the server may have accepted without its response arriving. */
  readonly pendingKey: string | null;
  /** The receipt of this browser's last submission, whose change tells other tabs to refetch. */
  readonly lastReceipt?: string;
  /** By student id, so that work survives a new key and is not shown to another student. */
  readonly drafts: readonly (readonly [studentId: string, work: WorkInProgress])[];
}

export const EMPTY_RECORD: StudentRecord = {
  key: null,
  pendingKey: null,
  lastReceipt: undefined,
  drafts: [],
};

export function createStudentStorage(assignmentId: string) {
  const mirror = createStorageMirror(EMPTY_RECORD, {
    name: `mdpboard.assignment.${assignmentId}`,
    version: 1,
  });
  return {
    ...mirror,
    updateDraft: (studentId: string, update: (draft: WorkInProgress) => WorkInProgress) =>
      mirror.updateState((record) => ({
        drafts: [
          ...new Map(record.drafts).set(studentId, update(findDraft(record, studentId) ?? {})),
        ],
      })),
  };
}

export function findDraft({ drafts }: StudentRecord, studentId: string) {
  return drafts.find(([id]) => id === studentId)?.[1];
}

export type StudentStorage = ReturnType<typeof createStudentStorage>;

export const StudentStorageContext = createContext<StudentStorage | null>(null);

export function useStudentStorage(): StudentStorage {
  const storage = use(StudentStorageContext);
  if (!storage) throw new Error("useStudentStorage() was called outside a StudentStorageContext.");
  return storage;
}
