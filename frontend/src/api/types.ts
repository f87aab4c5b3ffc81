/** Aliases for the types generated from the API's OpenAPI schema. */

import type { components, paths } from "./schema";

type ResponseBody<Operation> = Operation extends {
  responses: { 200: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;

export type Solution = ResponseBody<paths["/api/solve/"]["post"]>;
export type Matrices = ResponseBody<paths["/api/matrices/"]["post"]>;
export type Equation = ResponseBody<paths["/api/equation/"]["post"]>;
export type DiscountSweep = ResponseBody<paths["/api/discounts/"]["post"]>;
export type Expressions = ResponseBody<paths["/api/expressions/"]["post"]>;
export type ParameterThresholds = ResponseBody<paths["/api/thresholds/"]["post"]>;
export type SymbolicSolution = ResponseBody<paths["/api/symbolic/"]["post"]>;
export type ChainAnalysis = ResponseBody<paths["/api/chain/"]["post"]>;
export type ChainMatrices = ResponseBody<paths["/api/chain_matrices/"]["post"]>;
export type PropertyResponse = ResponseBody<paths["/api/property/"]["post"]>;
export type PropertyInput = components["schemas"]["PropertyRequest"]["property"];
export type ReachQuestion = components["schemas"]["ReachQuestion"];
export type Definition = ResponseBody<paths["/api/definition/"]["post"]>;
export type AverageProgram = ResponseBody<paths["/api/average_program/"]["post"]>;
export type LinearProgram = ResponseBody<paths["/api/program/"]["post"]> | AverageProgram;
export type AverageReward = ResponseBody<paths["/api/average/"]["post"]>;
export type Steps = ResponseBody<paths["/api/steps/"]["post"]>;
export type RunRequest = Pick<
  components["schemas"]["TraceRequest"],
  "algorithm" | "order" | "initial" | "depth"
>;
export type GeneratedModel = ResponseBody<paths["/api/generate/"]["post"]>;
export type GalleryEntry = ResponseBody<paths["/api/examples/"]["get"]>[number];

export type Diagnostic = Solution["notes"][number];
export type Fix = NonNullable<Diagnostic["fixes"]>[number];
export type Question = NonNullable<Diagnostic["question"]>;
export type TablePreview = components["schemas"]["TablePreview"];
export type Value = Solution["policy"]["values"][string];
export type Poll = components["schemas"]["Poll"];
