/** Formats `count` with `noun`: "1 episode", "2,000 episodes". */
export function pluralize(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
