import { ArrowDownToLine, ArrowUpFromLine, type LucideIcon, Server } from 'lucide-preact';
import type { JsonObject } from '../../api/json';

/** A source, a destination or a broker definition, as the forms edit it. */
export interface ConfigRecord {
  id?: string;
  name: string;
  type: string;
  enabled: boolean;
  config: JsonObject;
  environment: Record<string, string>;
}

export interface Kind {
  /** The route, the page, and the key of the list in a reply. */
  path: 'sources' | 'destinations' | 'brokers';
  title: string;
  noun: string;
  purpose: string;
  icon: LucideIcon;
}

export const SOURCES: Kind = {
  path: 'sources',
  title: 'Sources',
  noun: 'source',
  purpose: 'A source takes data from a broker that you already have.',
  icon: ArrowDownToLine,
};

export const DESTINATIONS: Kind = {
  path: 'destinations',
  title: 'Destinations',
  noun: 'destination',
  purpose: 'A destination sends data on. While it is down, its rows wait on disk.',
  icon: ArrowUpFromLine,
};

export const DEFINITIONS: Kind = {
  path: 'brokers',
  title: 'Broker definitions',
  noun: 'broker definition',
  purpose: 'A definition describes an outside broker once, for every source and destination that names it.',
  icon: Server,
};

/** A definition has its settings at the top level, and its name is its id. */
export function fromReply(kind: Kind, reply: JsonObject): ConfigRecord {
  if (kind !== DEFINITIONS) return reply as unknown as ConfigRecord;
  const { name, id: _, environment, ...config } = reply;
  return {
    id: String(name),
    name: String(name),
    type: '',
    enabled: true,
    config,
    environment: (environment ?? {}) as Record<string, string>,
  };
}

export function toBody(kind: Kind, { name, type, enabled, config }: ConfigRecord): JsonObject {
  return kind === DEFINITIONS ? { name, ...config } : { name, type, enabled, config };
}

export function recordPath(kind: Kind, id?: string): string {
  return id === undefined ? `/${kind.path}` : `/${kind.path}/${encodeURIComponent(id)}`;
}
