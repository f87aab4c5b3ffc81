import { expect, test } from "vitest";
import { createOutcome, EMPTY_DRAWING } from "@/document/drawing";
import { setOutcomeProbability } from "./probability";

test.each([
  [["0.8", "0.2"], "1/3", ["1/3", "2/3"]],
  [["0.2", "0.6", "0.2"], "0.6", ["0.6", "0.3", "0.1"]],
  [["0.2", "0.6", "0.2"], "1/3", ["1/3", "", ""]],
  [["0.8", "0.2"], "1.5", ["1.5", "0.2"]],
])("in %j, setting the first probability to %s gives %j", (initial, text, expected) => {
  const outcomes = initial.map((probability) =>
    createOutcome({ action: "a", to: "s", probability }),
  );
  const changed = setOutcomeProbability(
    { ...EMPTY_DRAWING, outcomes },
    outcomes[0]?.id ?? "",
    text,
  );
  expect(changed.outcomes.map(({ probability }) => probability)).toEqual(expected);
});
