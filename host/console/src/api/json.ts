import { isInteger, isSafeNumber, parse, stringify } from 'lossless-json';

/** An integer that a double cannot hold is a bigint. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function parseJson(text: string): Json {
  // The built-in parser is faster, and keeps a key named __proto__ as data.
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return parse(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

export function exactNumber(digits: string): number | bigint {
  return isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits);
}

export function toJson(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? '';
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
