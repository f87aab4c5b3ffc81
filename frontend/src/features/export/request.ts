import { api, readResponseBody } from "@/api/client";
import type { components } from "@/api/schema";
import type { Diagnostic } from "@/api/types";
import { downloadFile } from "@/shared/download";

export type ExportRequest = components["schemas"]["ExportRequest"];

/** Downloads the server's export for `body`. Returns notes on what the format cannot represent. */
export async function downloadServerExport(body: ExportRequest): Promise<string[]> {
  const request = api.POST("/api/export/", { body, parseAs: "blob" });
  const file = await readResponseBody(request);
  const { headers } = (await request).response;
  downloadFile(file, parseFileName(headers.get("Content-Disposition") ?? ""));
  const notes: Diagnostic[] = JSON.parse(headers.get("X-Notes") ?? "[]");
  return notes.map(({ message }) => message);
}

/** Parses Content-Disposition, where an ASCII name is quoted and any other is percent-encoded. */
function parseFileName(disposition: string): string {
  return decodeURIComponent(/(?:"|'')([^"]+)/.exec(disposition)?.[1] ?? "model");
}
