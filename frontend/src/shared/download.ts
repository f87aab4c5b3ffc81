/** Starts a browser download of `file` as `name`. */
export function downloadFile(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/**
 * Converts `title` to a lowercase, hyphenated file name of at most 60 characters, with no
 * extension.
 */
export function toFileStem(title: string): string {
  const parts = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  return [...parts.join("-")].slice(0, 60).join("");
}
