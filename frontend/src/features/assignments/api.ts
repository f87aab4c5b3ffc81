/** The assignment endpoints. */

import { ApiError, api, awaitEmptyResponse, readResponseBody } from "@/api/client";
import type { components } from "@/api/schema";
import type { MdpDocument } from "@/document/file";

type Schemas = components["schemas"];

export type Settings = Required<Schemas["AssignmentSettingsRequest"]>;
export type ClassList = Schemas["ClassListRequest"];
export type PersonalLink = Schemas["PersonalLink"];
export type StudentWork = Schemas["StudentWorkResponse"];
export type SubmittedWork = Schemas["SubmittedWork"];
export type ClassResults = Schemas["ClassResultsResponse"];
export type StudentResult = Schemas["StudentResult"];
export type ScoredQuestion = Schemas["ScoredQuestion"];
export type DrawingTask = Schemas["DrawingTask"];
export type CanvasIdColumn = "id" | "sis_user_id" | "sis_login_id";

/** An assignment's id, with the teacher's or a student's key. */
export interface Credentials {
  readonly id: string;
  readonly key: string;
}

/** A hung request fails after this long, so that it can be retried. */
const REQUEST_TIMEOUT_MS = 60_000;

function createTimeoutSignal(): AbortSignal {
  return AbortSignal.timeout(REQUEST_TIMEOUT_MS);
}

function buildOptions<Path = unknown>({ id, key }: Credentials, path?: Path) {
  return {
    params: { path: { id, ...(path as Path) } },
    headers: { Authorization: `Bearer ${key}` },
    signal: createTimeoutSignal(),
  };
}

export function hasErrorCode(error: unknown, code: "wrong-key" | "key-taken"): boolean {
  return error instanceof ApiError && error.problems[0]?.code === code;
}

export function fetchVariants(model: MdpDocument, signal?: AbortSignal) {
  return readResponseBody(api.POST("/api/variants/", { body: { model }, signal }));
}

export function createAssignment(body: Schemas["CreateAssignmentRequest"]) {
  return readResponseBody(api.POST("/api/assignments/", { body }));
}

export function fetchAssignment(id: string) {
  return readResponseBody(
    api.GET("/api/assignments/{id}/", { params: { path: { id } }, signal: createTimeoutSignal() }),
  );
}

/** Registers `key` as the student's key. The request is idempotent. */
export function enrolStudent({ id, key }: Credentials, body: Schemas["EnrolmentRequest"]) {
  const params = { path: { id }, header: { "New-Edit-Key": key } };
  return readResponseBody(
    api.POST("/api/assignments/{id}/students/", { params, body, signal: createTimeoutSignal() }),
  );
}

export function fetchWork(student: Credentials) {
  return readResponseBody(api.GET("/api/assignments/{id}/work/", buildOptions(student)));
}

export function submitWork(student: Credentials, body: Schemas["SubmissionRequest"]) {
  const options = { ...buildOptions(student), body };
  return readResponseBody(api.POST("/api/assignments/{id}/submissions/", options));
}

export function fetchResults(teacher: Credentials) {
  return readResponseBody(api.GET("/api/assignments/{id}/results/", buildOptions(teacher)));
}

export function updateSettings(teacher: Credentials, body: Partial<Settings>) {
  return readResponseBody(api.PATCH("/api/assignments/{id}/", { ...buildOptions(teacher), body }));
}

export function deleteAssignment(teacher: Credentials) {
  return awaitEmptyResponse(api.DELETE("/api/assignments/{id}/", buildOptions(teacher)));
}

/** Makes `newKey` the teacher key. The request is idempotent. */
export function replaceTeacherKey(teacher: Credentials, newKey: string) {
  const options = buildOptions(teacher);
  const params = { ...options.params, header: { "New-Edit-Key": newKey } };
  return readResponseBody(api.POST("/api/assignments/{id}/key/", { ...options, params }));
}

export async function issuePersonalLinks(teacher: Credentials, body: ClassList) {
  const request = api.POST("/api/assignments/{id}/links/", { ...buildOptions(teacher), body });
  return (await readResponseBody(request)).personal_links;
}

/** Returns the text of a CSV file: in Canvas's layout if `idColumn` is given. */
export function fetchGrades(teacher: Credentials, idColumn?: CanvasIdColumn) {
  const options = buildOptions(teacher);
  const query = idColumn && ({ layout: "canvas", id_column: idColumn } as const);
  const params = { ...options.params, query };
  return readResponseBody(
    api.GET("/api/assignments/{id}/grades.csv", { ...options, params, parseAs: "text" }),
  );
}

export function fetchStudent(teacher: Credentials, number: number) {
  const options = buildOptions(teacher, { number });
  return readResponseBody(api.GET("/api/assignments/{id}/students/{number}/", options));
}

export function updateStudent(
  teacher: Credentials,
  number: number,
  body: Schemas["StudentUpdateRequest"],
) {
  const options = { ...buildOptions(teacher, { number }), body };
  return readResponseBody(api.PATCH("/api/assignments/{id}/students/{number}/", options));
}

export function resetStudent(teacher: Credentials, number: number) {
  const options = buildOptions(teacher, { number });
  return awaitEmptyResponse(
    api.DELETE("/api/assignments/{id}/students/{number}/submissions/", options),
  );
}

export function removeStudent(teacher: Credentials, number: number) {
  const options = buildOptions(teacher, { number });
  return awaitEmptyResponse(api.DELETE("/api/assignments/{id}/students/{number}/", options));
}
