// Rejects APIs that a browser of the `browserslist` in package.json lacks. Biome does all other linting.
import parser from "@typescript-eslint/parser";
import compat from "eslint-plugin-compat";

export default [
  { ignores: ["**/*.test.ts", "**/*.d.ts"] },
  {
    ...compat.configs["flat/recommended"],
    files: ["**/*.{ts,tsx}"],
    languageOptions: { ...compat.configs["flat/recommended"].languageOptions, parser },
    settings: { lintAllEsApis: true },
  },
];
