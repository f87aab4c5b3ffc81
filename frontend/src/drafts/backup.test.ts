import { expect, test } from "vitest";
import { mergeBackup, parseBackup, serializeBackup } from "./backup";
import { buildDraft, buildModel, buildSharedDraft, buildVersion } from "./testDrafts";

const backupText = serializeBackup([buildDraft("base")]);

test("a backup round-trips keys, pending saves and Object.prototype property names", () => {
  const specialModel = { ...buildModel("odd"), policy: { constructor: { prototype: "1" } } };
  const frozenCopies = [{ id: "F", key: "G", createdAt: 1 }];
  const drafts = [
    {
      ...buildSharedDraft("second", { pendingSave: buildVersion("first"), pendingKey: "NEXT" }),
      content: specialModel,
      frozenCopies,
    },
  ];
  expect(parseBackup(serializeBackup(drafts))).toEqual(drafts);
});

test.each([
  [backupText.slice(0, -1), "cut short"],
  ["null", "not a backup"],
  [JSON.stringify(buildModel("one diagram")), "not a backup"],
  [backupText.replace('"version":1', '"version":2'), "later release"],
  [backupText.replace('"title":"base"', '"title":{}'), "damaged at drafts.0.content"],
  [backupText.replace('"drafts":[', '"drafts":[null,'), "damaged at drafts.0."],
  [backupText.replace('"savedAt":0', '"savedAt":1e99'), "damaged at drafts.0.savedAt"],
])("parseBackup rejects invalid file %#", (text, message) => {
  expect(() => parseBackup(text)).toThrow(message);
});

test("mergeBackup adds a differing version once, as a conflict copy without the link", () => {
  const [existing, backup] = [[buildSharedDraft("new")], [buildSharedDraft("old", { key: "OLD" })]];
  const added = mergeBackup(existing, backup, new Set());
  expect(added).toEqual([{ ...buildDraft("old"), id: "mine-old", conflictDraftId: "mine" }]);
  expect(mergeBackup([...existing, ...added], backup, new Set())).toEqual([]);
});

test("mergeBackup imports missing keys and frozen copies", () => {
  const frozenCopies = [{ id: "F", key: "G", createdAt: 1 }];
  const backup = [{ ...buildSharedDraft("base", { key: "NEW" }), frozenCopies }];
  for (const invalidReason of ["key", undefined] as const) {
    const existing = [buildSharedDraft("base", { invalidReason })];
    expect(mergeBackup(existing, backup, new Set(["NEW"]))).toEqual(backup);
  }
  expect(mergeBackup([buildDraft("base")], [buildSharedDraft("base")], new Set())).toMatchObject([
    { link: { key: "KEY" } },
  ]);
});
