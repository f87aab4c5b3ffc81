/**
 * The backup file of all drafts and keys. Parsed in the browser, so that no key reaches the server.
 */

import * as v from "valibot";
import { decodeDraft, encodeDraft, type StoredDraft } from "./codec";
import { DRAFT_VERSION, type Draft, isSameContent } from "./draft";
import { DRAFT_SCHEMA } from "./fileSchemas";
import { setEditKey } from "./reconcile";

const FORMAT = "mdpboard-backup";

const HEADER_SCHEMA = v.object({ format: v.literal(FORMAT), version: v.number() });
const BACKUP_SCHEMA = v.object({
  drafts: v.array(v.pipe(v.unknown(), v.transform(tryDecodeDraft), DRAFT_SCHEMA)),
});

/** Returns undefined, which fails validation, if `record` lacks the structure of a stored draft. */
function tryDecodeDraft(record: unknown): unknown {
  try {
    return decodeDraft(record as StoredDraft);
  } catch {
    return undefined;
  }
}

export function serializeBackup(drafts: readonly Draft[]): string {
  return JSON.stringify({
    format: FORMAT,
    version: DRAFT_VERSION,
    drafts: drafts.map(encodeDraft),
  });
}

/** Throws an error with a user-facing message if `fileText` is not a valid backup. */
export function parseBackup(fileText: string): Draft[] {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), fileText);
  if (!json.success) throw new Error("This file is not a backup, or it has been cut short.");
  if (!v.is(HEADER_SCHEMA, json.output))
    throw new Error("This file is not a backup of My diagrams.");
  if (json.output.version > DRAFT_VERSION) {
    throw new Error("This backup was made by a later release of MDPboard.");
  }
  const contents = v.safeParse(BACKUP_SCHEMA, json.output);
  if (contents.success) return contents.output.drafts;
  throw new Error(`This backup is damaged at ${v.getDotPath(contents.issues[0])}.`);
}

/**
 * Returns the drafts to store in order to import `backup`. Never replaces an existing model, and
 * replaces an existing key only with one of `validKeys`.
 */
export function mergeBackup(
  existingDrafts: readonly Draft[],
  backup: readonly Draft[],
  validKeys: ReadonlySet<string>,
): Draft[] {
  const draftsById = new Map(existingDrafts.map((draft) => [draft.id, draft]));
  for (const incoming of backup) {
    for (const draft of mergeDraft([...draftsById.values()], incoming, validKeys))
      draftsById.set(draft.id, draft);
  }
  return [...draftsById.values()].filter((draft) => !existingDrafts.includes(draft));
}

function mergeDraft(
  existingDrafts: readonly Draft[],
  incoming: Draft,
  validKeys: ReadonlySet<string>,
): Draft[] {
  const { link, content, versionId } = incoming;
  const sameLinkDraft = link && existingDrafts.find((draft) => draft.link?.id === link.id);
  const existing = sameLinkDraft ?? existingDrafts.find((draft) => draft.id === incoming.id);
  if (!existing) return [incoming];
  const isKnown = existingDrafts.some((draft) => isSameContent(draft.content, content));
  const copy = {
    ...incoming,
    id: `${incoming.id}-${versionId}`,
    frozenCopies: [],
    conflictDraftId: existing.id,
  };
  const merged = mergeKeys(existing, incoming, validKeys);
  if (existingDrafts.some((draft) => draft.id === copy.id)) return [merged];
  if (link && !sameLinkDraft) return [merged, copy];
  return [merged, ...(isKnown ? [] : [{ ...copy, link: undefined }])];
}

function mergeKeys(existing: Draft, incoming: Draft, validKeys: ReadonlySet<string>): Draft {
  const { id, key, pendingKey } = incoming.link ?? {};
  const validKey = [key, pendingKey].find((candidate) => candidate && validKeys.has(candidate));
  const updated = validKey && existing.link?.id === id ? setEditKey(existing, validKey) : existing;
  const frozenCopies = incoming.frozenCopies.filter(
    ({ id }) => !existing.frozenCopies.some((copy) => copy.id === id),
  );
  return frozenCopies.length > 0
    ? { ...updated, frozenCopies: [...existing.frozenCopies, ...frozenCopies] }
    : updated;
}
