import { EMPTY_ANNOTATIONS, type Formulas } from "@/scene/annotations";
import { defineSlice } from "../slice";

/** How the drawing displays its expressions. The parameters feature keeps this up to date. */
export const formulasSlice = defineSlice<{ readonly formulas: Formulas }>(() => ({
  formulas: EMPTY_ANNOTATIONS.formulas,
}));
