/**
 * The stored form of drafts, as held in IndexedDB, backup files and localStorage. Its field names
 * are a released format, and appear only here.
 */

import type { Content } from "@/document/lesson";
import type { Draft, DraftEdit, DraftLink, VersionedContent } from "./draft";

interface StoredModel {
  readonly stamp: string;
  /** A lesson has no `version`, so releases that predate lessons leave its record unchanged. */
  readonly model: Content;
}

interface StoredLink extends Pick<DraftLink, "id" | "key" | "pendingKey" | "revision"> {
  readonly stamp: string;
  readonly sending?: StoredModel;
  readonly refusal?: { readonly stamp: string; readonly message: string };
  readonly lapse?: "key" | "deleted";
}

interface StoredFrozenCopy {
  readonly id: string;
  readonly key: string;
  readonly madeAt: number;
  readonly exercise?: boolean;
}

export interface StoredDraft extends StoredModel, Pick<Draft, "version" | "id" | "savedAt"> {
  readonly link?: StoredLink;
  readonly frozen: readonly StoredFrozenCopy[];
  readonly rival?: string;
  readonly news?: "conflict" | "lapse";
}

interface StoredEdit extends StoredModel, Pick<DraftEdit, "id" | "savedAt"> {
  readonly follows: readonly string[];
}

export function encodeDraft(draft: Draft): StoredDraft {
  const { link, frozenCopies, conflictDraftId, notification, ...fields } = draft;
  return {
    ...encodeContent(fields),
    frozen: frozenCopies.map(({ createdAt, ...copy }) => ({ ...copy, madeAt: createdAt })),
    ...(link && { link: encodeLink(link) }),
    ...(conflictDraftId && { rival: conflictDraftId }),
    ...(notification && { news: notification === "linkInvalid" ? "lapse" : notification }),
  };
}

export function decodeDraft({ link, frozen, rival, news, ...fields }: StoredDraft): Draft {
  return {
    ...decodeContent(fields),
    frozenCopies: frozen.map(({ madeAt, ...copy }) => ({ ...copy, createdAt: madeAt })),
    ...(link && { link: decodeLink(link) }),
    ...(rival && { conflictDraftId: rival }),
    ...(news && { notification: news === "lapse" ? "linkInvalid" : news }),
  };
}

export function encodeEdit({ baseVersionIds, ...fields }: DraftEdit): StoredEdit {
  return { ...encodeContent(fields), follows: baseVersionIds };
}

export function decodeEdit({ follows, ...fields }: StoredEdit): DraftEdit {
  return { ...decodeContent(fields), baseVersionIds: follows };
}

function encodeLink({ pendingSave, rejection, invalidReason, ...fields }: DraftLink): StoredLink {
  return {
    ...encodeVersionId(fields),
    ...(pendingSave && { sending: encodeContent(pendingSave) }),
    ...(rejection && { refusal: encodeVersionId(rejection) }),
    ...(invalidReason && { lapse: invalidReason }),
  };
}

function decodeLink({ sending, refusal, lapse, ...fields }: StoredLink): DraftLink {
  return {
    ...decodeVersionId(fields),
    ...(sending && { pendingSave: decodeContent(sending) }),
    ...(refusal && { rejection: decodeVersionId(refusal) }),
    ...(lapse && { invalidReason: lapse }),
  };
}

function encodeContent<T extends VersionedContent>({ versionId, content, ...fields }: T) {
  return { ...fields, stamp: versionId, model: content };
}

function decodeContent<T extends StoredModel>({ stamp, model, ...fields }: T) {
  return { ...fields, versionId: stamp, content: model };
}

function encodeVersionId<T extends Pick<VersionedContent, "versionId">>({
  versionId,
  ...fields
}: T) {
  return { ...fields, stamp: versionId };
}

function decodeVersionId<T extends Pick<StoredModel, "stamp">>({ stamp, ...fields }: T) {
  return { ...fields, versionId: stamp };
}
