import { describe, expect, test } from "vitest";
import { type LabelContext, type Reading, readNameField, readProbabilityField } from "./label";

const CONNECTION: LabelContext = {
  target: "connection",
  fields: ["name", "probability", "reward"],
  knownNames: ["order 7"],
  parameterNames: ["slip"],
};
const ACTION: LabelContext = { ...CONNECTION, target: "action" };
const STATE: LabelContext = {
  ...CONNECTION,
  target: "state",
  fields: ["name", "reward"],
  knownNames: ["Class 1"],
};

/** Each row is a text, then each of its readings as "name|probability|reward". */
function testReadings(read: (text: string) => Reading[], rows: string[][]) {
  test.each(rows)("%j", (text, ...expected) => {
    const formatReading = ({ name, probability, reward }: Reading) =>
      [name, probability, reward].join("|");
    expect(read(text).map(formatReading)).toEqual(expected);
  });
}

describe("the shorthand on a new connection", () =>
  testReadings(
    (text) => readNameField(text, CONNECTION),
    [
      ...["0.7", ".7", "1/3", "1 / 3", "25%", "25 %", "0,25", "1e-3", "1"].map((text) => [
        text,
        `|${text}|`,
      ]),
      ...[
        "go left",
        "go-left",
        "up/down",
        "a1",
        "s_{1}",
        "\\alpha",
        "order=3",
        "A*",
        "+",
        "order 7",
      ].map((text) => [text, `${text}||`]),
      ["-1/2", "||-1/2"],
      ["0.7, +5", "|0.7|+5"],
      ["+5 0.7", "|0.7|+5"],
      ["+5 1", "|1|+5"],
      ["Study -2", "Study||-2"],
      ["Study –2", "Study||−2"],
      ["Study: -2", "Study||-2"],
      ["Study R = 10", "Study||10"],
      ["order 2 -3", "order 2||-3"],
      ["Pub 0.2 +1", "Pub|0.2|+1"],
      ["Pub +1 0.2", "Pub|0.2|+1"],
      ["Pub p=1", "Pub|1|"],
      ["go p=1-p r=2c", "go|1-p|2c"],
      ["学习　０．５　－２", "学习|0.5|-2"],
      ['"bet 0.5" -1', "bet 0.5||-1"],
      ["“move -1”", "move -1||"],
    ],
  ));

describe("text that could be a name or a number has every reading", () =>
  testReadings(
    (text) => readNameField(text, CONNECTION),
    [
      ["wait 1", "wait||1", "wait|1|", "wait 1||"],
      ["2", "||2", "2||"],
      ["speed 1.5", "speed||1.5", "speed 1.5||"],
      ["search 0.8 2", "search|0.8|2", "search 0.8 2||"],
      ["search 2 0.8", "search|0.8|2", "search 2|0.8|"],
      ["go 1-p +2", "go|1-p|+2", "go 1-p||+2"],
      ["go -cost", "go||-cost", "go -cost||"],
      ["Study -2 -3", "Study -2||-3", "Study -2 -3||"],
      ["Study-2", "Study||-2", "|Study-2|", "||Study-2", "Study-2||"],
      ...[
        "0..7",
        "p",
        "slip",
        "β",
        "1-p",
        "1 - p",
        "2p",
        "p(1-p)",
        "0.2*0.5",
        "p * 0.5",
        "a*b",
        "min(p, 0.5)",
      ].map((text) => [text, `|${text}|`, `||${text}`, `${text}||`]),
    ],
  ));

describe("on an action", () =>
  testReadings((text) => readNameField(text, ACTION), [["1", "||1", "|1|", "1||"]]));

describe("on a state", () =>
  testReadings(
    (text) => readNameField(text, STATE),
    [
      ...["Class 2", "Room 1", "0.5", "7", "p", "x = -1", "(1, -1)", "a=0, b=20"].map((text) => [
        text,
        `${text}||`,
      ]),
      ["s1 +10", "s1||+10"],
      ["+10", "||+10"],
      ['"-1"', "-1||"],
      ["Class 2 -2", "Class 2||-2"],
      ["Goal 10", "Goal||10", "Goal 10||"],
      ["Goal 0.5", "Goal||0.5", "Goal 0.5||"],
      ["Goal+10", "Goal||+10", "Goal+10||"],
    ],
  ));

describe("in the probability field", () =>
  testReadings(
    (text) => readProbabilityField(text, ACTION),
    [
      ...["5", "p", "1-p", "1 - p", "0.2*0.5", "0..7", "min(p, 0.5)"].map((text) => [
        text,
        `|${text}|`,
      ]),
      ["0.4 -3", "|0.4|-3"],
      ["0.4 3", "|0.4|3"],
      ["+3", "||+3"],
      ["Run 0.2", "Run|0.2|"],
      ["stay", "stay||", "|stay|"],
      ["1 -p", "|1|-p", "|1 -p|"],
      ["p +0.1", "|p|+0.1", "|p +0.1|"],
    ],
  ));

test("a probability field that cannot set the name keeps any word", () => {
  const context: LabelContext = { ...ACTION, fields: ["probability", "reward"] };
  expect(readProbabilityField("half", context)).toEqual([{ probability: "half" }]);
});
