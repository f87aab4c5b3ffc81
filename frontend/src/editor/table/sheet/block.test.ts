import { expect, test } from "vitest";
import { formatTsv } from "../rows";
import { parseTsv } from "./block";

test("parseTsv keeps empty cells, and inverts formatTsv", () => {
  expect(parseTsv("\t2\r\n0.5\t\r\n")).toEqual([
    ["", "2"],
    ["0.5", ""],
  ]);
  const rows = [
    ['say "go"', "a\tb"],
    ["=1", "two\nlines"],
  ];
  expect(parseTsv(formatTsv(rows))).toEqual(rows);
});
