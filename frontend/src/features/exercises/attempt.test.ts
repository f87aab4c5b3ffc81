import { expect, test, vi } from "vitest";
import { decodeAttempt, encodeAttempt } from "./attempt";

vi.hoisted(() => vi.stubGlobal("location", { pathname: "/d/abc/exercise" }));

const ANSWER = { topic: "v_pi", state: "A", column: "", text: "7/3" } as const;
const SUBMITTED = { ...ANSWER, text: "2" };
const STORED = { answers: [ANSWER], checked: [SUBMITTED], givenUp: ["v_pi"] } as const;
const ATTEMPT = { answers: [ANSWER], submitted: [SUBMITTED], revealedTopics: ["v_pi"] } as const;

test("encodeAttempt writes the stored field names", () => {
  expect(encodeAttempt(ATTEMPT)).toEqual(STORED);
});

test("decodeAttempt reads the stored field names", () => {
  expect(decodeAttempt(STORED)).toEqual(ATTEMPT);
});

test("decodeAttempt returns an empty attempt if nothing is stored", () => {
  expect(decodeAttempt(undefined)).toEqual({ answers: [], submitted: [], revealedTopics: [] });
});
