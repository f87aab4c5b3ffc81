/** Whether `name` would be read as a number, unless the word "state" precedes it. */
export function isNumericName(name: string): boolean {
  return /^[-−]?\d/.test(name);
}
