import { expect, test } from "vitest";
import { fromDocument } from "@/document/file";
import { replaceDrawing } from "@/session/editor";
import { createRegistry } from "@/session/registry";
import { createTestSession } from "@/session/testSession";
import { decodeView } from "@/session/view/query";
import { viewState } from "@/session/view/view";
import feature from "./index";
import { chainViewState } from "./viewState";

const analyseTab = { id: "analyse", label: "Analyse", order: 0, Content: () => null };

test.each([
  { column: "distribution", reward: 0, expectedTab: "iterate" },
  { column: "long-run", reward: 0, expectedTab: "values" },
  { column: "steps", reward: 0, expectedTab: "analyse" },
  { column: "distribution", reward: 1, expectedTab: "analyse" },
])(
  "a link to the column $column, with a reward of $reward, opens the tab $expectedTab",
  ({ column, reward, expectedTab }) => {
    const session = createTestSession(createRegistry([feature, { tabs: [analyseTab] }]));
    const drawing = fromDocument({
      format: "mdp",
      version: 1,
      discount: 0.9,
      states: [{ name: "A" }, { name: "B" }],
      transitions: [
        { from: "A", to: "B", reward },
        { from: "B", to: "A" },
      ],
    });
    replaceDrawing(session, drawing);
    decodeView(session, `tab=analyse&analysis=chain&column=${column}&t=3`);
    expect(viewState.get(session)).toMatchObject({ tab: expectedTab, column });
    expect(chainViewState.get(session).time).toBe(3);
  },
);
