import { expect, test } from "vitest";
import { typesetName } from "./typeset";
import { truncateRows, wrapText } from "./wrap";

const toMarkup = (name: string) =>
  typesetName(name)
    .map(({ text, script }) => (script ? `<${script} ${text}>` : text))
    .join("");

test.each([
  ["s_1", "s<sub 1>"],
  ["s_{10}", "s<sub 10>"],
  ["state_12", "state<sub 12>"],
  ["s_{t-1}", "s<sub t−1>"],
  ["s_t leads to s_u, not to “s_v”.", "s<sub t> leads to s<sub u>, not to “s<sub v>”."],
  ["x^2", "x<super 2>"],
  ["v_\\pi^*", "v<sub π><super *>"],
  ["\\alpha \\to \\Omega", "α → Ω"],
  ["\\sigma_1", "σ<sub 1>"],
])("%s is typeset from TeX notation", (name, expected) => {
  expect(toMarkup(name)).toBe(expected);
});

test.each([
  "go_left",
  "move_n",
  "a_b.csv",
  "a_b & 50%",
  "cell_1_2",
  "take_2nd",
  "__proto__",
  "s_{",
  "^_^",
  "C:\\users",
  "\\constructor",
  "<b>",
])("%s is unchanged", (name) => {
  expect(typesetName(name)).toEqual([{ text: name }]);
});

const getRowTexts = (rows: ReturnType<typeof truncateRows>) =>
  rows.map((row) => row.map((span) => span.text).join(""));

test("text breaks between words, and a subscript stays with its letter", () => {
  expect(getRowTexts(wrapText(typesetName("battery low s_{10}"), 10, 40))).toEqual([
    "battery",
    "low s10",
  ]);
});

test("a word that is too long breaks between graphemes", () => {
  expect(getRowTexts(wrapText(typesetName("状態その一"), 10, 31))).toEqual(["状態そ", "の一"]);
  expect(getRowTexts(wrapText(typesetName("👩‍🏫👩‍🏫"), 10, 15))).toEqual(["👩‍🏫", "👩‍🏫"]);
});

test("truncated text ends in an ellipsis", () => {
  expect(getRowTexts(truncateRows(wrapText(typesetName("first second third"), 10, 40), 2))).toEqual(
    ["first", "seco…"],
  );
});
