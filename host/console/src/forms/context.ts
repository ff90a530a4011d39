import { createContext } from 'preact';
import type { Fault } from '../api/client';
import type { Option } from '../ui/Field';

/** What the fields of one form share. A path is spelt as the hub's errors do: config:Subscriptions:0:Qos. */
export interface FormFacts {
  faults: Fault[];
  /** The variable behind each path that the deployment owns. */
  environment: Record<string, string>;
  readOnly: boolean;
  /** Picks for a text setting, by its key. */
  suggestions?: Record<string, Option[]>;
}

export const FormContext = createContext<FormFacts>({ faults: [], environment: {}, readOnly: false });

export function isWithin(path: string, parent: string): boolean {
  return `${path}:`.toLowerCase().startsWith(`${parent}:`.toLowerCase());
}

export function joinPath(parent: string, key: string | number): string {
  return parent ? `${parent}:${key}` : String(key);
}
