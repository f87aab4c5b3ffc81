/** Parsers of numeric settings, shared by their text fields and their link parameters. */

import { parseProbability } from "@/document/numbers";

export interface Setting<Value> {
  readonly label: string;
  /** Returns undefined for invalid `text`. */
  readonly parse: (text: string) => Value | undefined;
  /** Shown when `parse` returns undefined. */
  readonly errorMessage: string;
}

export function createIntegerSetting(label: string, min: number, max: number): Setting<number> {
  function parseInteger(text: string) {
    const integer = /^\d+(,\d{3})*$/.test(text) ? Number(text.replaceAll(",", "")) : -1;
    return integer >= min && integer <= max ? integer : undefined;
  }
  const errorMessage = `Type a whole number from ${min} to ${max.toLocaleString("en")}.`;
  return { label, parse: parseInteger, errorMessage };
}

export function createUnitIntervalSetting(label: string): Setting<number> {
  return { label, parse: parseProbability, errorMessage: "Type a number from 0 to 1." };
}
