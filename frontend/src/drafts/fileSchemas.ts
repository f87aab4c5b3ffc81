/** The schemas that validate the drafts and lessons of an untrusted file. */

import * as v from "valibot";
import type { MdpDocument } from "@/document/file";
import type { Content } from "@/document/lesson";
import { DRAFT_VERSION } from "./draft";

const OPTIONAL_STRING = v.optional(v.string());
const NUMBER_LITERAL = v.union([v.string(), v.number()]);
const TIMESTAMP = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));
const TOKEN = v.pipe(v.string(), v.regex(/^[\w-]+$/));

/** The fields needed to draw a document. The solver validates their meaning. */
const DRAWABLE_DOCUMENT = v.looseObject({
  format: v.literal("mdp"),
  version: v.literal(1),
  title: OPTIONAL_STRING,
  description: OPTIONAL_STRING,
  discount: NUMBER_LITERAL,
  states: v.array(v.looseObject({ name: v.string() })),
  transitions: v.array(
    v.looseObject({ from: v.string(), action: OPTIONAL_STRING, to: v.string() }),
  ),
  policy: v.optional(v.record(v.string(), v.record(v.string(), NUMBER_LITERAL))),
  grid: v.optional(v.looseObject({ map: v.array(v.string()) })),
});
// Validated without parsing, which would drop a state named "constructor" from the policy.
const MODEL = v.custom<MdpDocument>((input) => v.is(DRAWABLE_DOCUMENT, input));

export const LESSON_SCHEMA = v.strictObject({
  title: OPTIONAL_STRING,
  slides: v.pipe(
    v.array(
      v.strictObject({
        model: MODEL,
        model_group: v.optional(v.number()),
        view: OPTIONAL_STRING,
        steps: v.optional(v.array(v.string())),
        heading: OPTIONAL_STRING,
        text: OPTIONAL_STRING,
        question: v.optional(
          v.strictObject({ kind: v.picklist(["value", "action"]), state: v.string() }),
        ),
        notes: OPTIONAL_STRING,
      }),
    ),
    v.nonEmpty(),
  ),
});

const CONTENT = v.custom<Content>((input) => v.is(MODEL, input) || v.is(LESSON_SCHEMA, input));

/** Validates a decoded draft. Drops its notification and rejection. */
export const DRAFT_SCHEMA = v.object({
  version: v.literal(DRAFT_VERSION),
  id: TOKEN,
  versionId: TOKEN,
  savedAt: TIMESTAMP,
  content: CONTENT,
  link: v.optional(
    v.object({
      id: TOKEN,
      key: TOKEN,
      pendingKey: v.optional(TOKEN),
      revision: v.pipe(v.number(), v.safeInteger()),
      versionId: TOKEN,
      pendingSave: v.optional(v.object({ versionId: TOKEN, content: CONTENT })),
      invalidReason: v.optional(v.picklist(["key", "deleted"])),
    }),
  ),
  frozenCopies: v.array(
    v.object({ id: TOKEN, key: TOKEN, createdAt: TIMESTAMP, exercise: v.optional(v.boolean()) }),
  ),
  conflictDraftId: v.optional(TOKEN),
});
