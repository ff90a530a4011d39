import { useGet } from '../api/hooks';
import { isObject, type Json, type JsonObject, toJson } from '../api/json';

/** One setting, as a plugin or the hub describes it. */
export interface Setting {
  key: string;
  type:
    | 'text'
    | 'flag'
    | 'integer'
    | 'duration'
    | 'choice'
    | 'template'
    | 'textList'
    | 'textMap'
    | 'group'
    | 'groupList';
  help: string;
  required: boolean;
  secret: boolean;
  multiline: boolean;
  advanced: boolean;
  administratorOnly: boolean;
  default?: Json;
  options?: string[];
  members?: Setting[];
}

export interface PluginType {
  type: string;
  displayName: string;
  settings: Setting[];
  subscriptionSettings?: Setting[];
  takesRawPayloads?: boolean;
}

export interface Types {
  sources: PluginType[];
  destinations: PluginType[];
  broker: Setting[];
  settings: Setting[];
}

export function useTypes() {
  return useGet<Types>('/types');
}

/** The hub reads names and choices in any letter case, and a file keeps them as they were typed. */
export function sameName(a: string, b: string): boolean {
  const plain = (name: string) => name.toLowerCase().replace(/[ _.]/g, '');
  return plain(a) === plain(b);
}

export function valueIn(object: Json | undefined, key: string): Json | undefined {
  return isObject(object) ? Object.entries(object).find(([typed]) => sameName(typed, key))?.[1] : undefined;
}

export function textIn(object: Json | undefined, key: string): string {
  return String(valueIn(object, key) ?? '');
}

export function objectIn(object: Json | undefined, key: string): JsonObject {
  const value = valueIn(object, key);
  return isObject(value) ? value : {};
}

/** A copy with one key changed in its place and spelling, or taken out if the value is undefined. */
export function withValue(object: JsonObject, key: string, value: Json | undefined): JsonObject {
  const typed = Object.keys(object).find((other) => sameName(other, key)) ?? key;
  return Object.fromEntries(Object.entries({ ...object, [typed]: value }).filter(([, kept]) => kept !== undefined));
}

export function membersOf(settings: Setting[], key: string): Setting[] {
  return settings.find((setting) => setting.key === key)?.members ?? [];
}

/** The JSON merge patch from one state to the other: only what was edited, so that others' changes stay. */
export function patchBetween(before: JsonObject, after: JsonObject): JsonObject {
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): [string, Json][] => {
    const [old, now] = [before[key], after[key]];
    if (isObject(old) && (isObject(now) || now === undefined)) {
      const inner = patchBetween(old, now ?? {});
      return Object.keys(inner).length ? [[key, inner]] : [];
    }
    return toJson(old ?? null) === toJson(now ?? null) ? [] : [[key, now ?? null]];
  });
  return Object.fromEntries(changes);
}

/** Whether two merge patches change some same value. */
export function overlap(one: Json | undefined, other: Json | undefined): boolean {
  if (isObject(one) && isObject(other)) return Object.keys(one).some((key) => overlap(one[key], other[key]));
  return one !== undefined && other !== undefined;
}

export function withPatch(object: JsonObject, patch: JsonObject): JsonObject {
  return Object.entries(patch).reduce(
    (patched, [key, change]) =>
      withValue(patched, key, isObject(change) ? withPatch(objectIn(patched, key), change) : (change ?? undefined)),
    object,
  );
}
