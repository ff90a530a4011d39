import { signal } from '@preact/signals';

export type Condition =
  | 'Running'
  | 'Connecting'
  | 'ConnectionFault'
  | 'ConfigurationError'
  | 'WaitingForPlugin'
  | 'WaitingForPrimaryHost'
  | 'Stopped';

export interface RecordStatus {
  id: string;
  name: string;
  type: string;
  status: Condition;
  error: string | null;
  warnings: string[];
}

export interface SourceStatus extends RecordStatus {
  received: number;
  counters: Record<string, number>;
}

interface Backlog {
  backlog: number;
  backlogAge: number | null;
  heldRows: number;
  deadLetters: number;
  droppedBatches: number;
}

export interface SubscriptionStatus extends Backlog {
  name: string;
  orphaned: boolean;
  error: string | null;
  gap: { subscriptionName: string; from: string; to: string } | null;
}

export interface DestinationStatus extends RecordStatus, Backlog {
  lastDelivery: string | null;
  deliveredRows: number;
  subscriptions: SubscriptionStatus[];
}

export interface Listener {
  scheme: string;
  host: string;
  port: number;
  publicPort: number;
  encrypted: boolean;
}

export interface BrokerStatus {
  verdict: 'Healthy' | 'Running, not encrypted' | 'Off' | 'Down';
  summary: string;
  warning: string | null;
  publicHost: string | null;
  certificateExpires: string | null;
  clients: number;
  maxClients: number;
  sessionsAway: number;
  retainedMessages: number;
  listeners: Listener[];
  signIns: { failed: number; throttled: number; throttledAddresses: string[] };
  counters: { messagesReceived: number; messagesSent: number };
}

export interface Disk {
  freeBytes: number;
  reserveBytes: number;
  historyBytes: number;
  journalBytes: number;
  journalHeldBy: string | null;
  secondsUntilReserve: number | null;
}

export interface HistorianStatus {
  database: string | null;
  server: { postgreSql: string; timescaleDb: string | null } | null;
  files: number;
  fileBytes: number;
  sealedSamples: number;
  headSamples: number;
  error: string | null;
  copy?: { state: string; done: number; total: number; error: string | null } | null;
}

export interface Status {
  host: {
    name: string;
    version: string;
    started: string;
    obstacle: string | null;
    restored: { taken: string; notes: string[] } | null;
    warnings: string[];
    disk: Disk;
    counts: { messages: number; samples: number; topics: number; series: number };
  };
  broker: BrokerStatus | null;
  historian: HistorianStatus;
  sources: SourceStatus[];
  destinations: DestinationStatus[];
  decoders: { format: string; status: Condition; error: string | null; backlog: number }[];
}

const RATE_WINDOW_MILLIS = 6000;

export const status = signal<Status | undefined>(undefined);
let recent: { at: number; status: Status }[] = [];

export function recordStatus(next: Status): void {
  const at = performance.now();
  recent = recent.filter((old) => at - old.at < RATE_WINDOW_MILLIS && old.status.host.started === next.host.started);
  recent.push({ at, status: next });
  status.value = next;
}

/** How fast a counter has risen in the last few seconds, per second. */
export function rateOf(counter: (status: Status) => number | undefined): number | undefined {
  const [first, last] = [recent[0], recent.at(-1)];
  if (!first || !last || first === last) return undefined;
  const [from, to] = [counter(first.status), counter(last.status)];
  return from === undefined || to === undefined ? undefined : (Math.max(0, to - from) * 1000) / (last.at - first.at);
}

export function sourceRate(id: string): number | undefined {
  return rateOf(({ sources }) => sources.find((source) => source.id === id)?.received);
}

export function destinationRate(id: string): number | undefined {
  return rateOf(({ destinations }) => destinations.find((destination) => destination.id === id)?.deliveredRows);
}
