import type { Fault } from './client';
import type { Json } from './json';

export interface World {
  branch: string;
  domain: string;
  file: string | null;
  generation: number | null;
  since: string | null;
  faults: Fault[];
}

export interface Column {
  column: string;
  type: string;
  from: string;
  field?: string;
  enumTypeUri?: string;
}

export interface Property {
  uri: string;
  name: string;
  label?: string;
  type: string;
  columns: Column[];
}

export interface ModelType {
  uri: string;
  kind: string;
  label?: string;
  parentUri?: string;
  properties?: Property[];
  members?: { key: Json; name: string; label?: string }[];
}

export interface Instance {
  uri: string;
  type: string;
  label?: string;
  topic?: string;
  values: Record<string, { value: Json; quality: number; time?: string; error?: string }>;
}

export function shortName(uri: string): string {
  return uri.slice(uri.lastIndexOf(':') + 1);
}

export function worldPath(name: string): string {
  return `/model/${name.split('/').map(encodeURIComponent).join('/')}`;
}
