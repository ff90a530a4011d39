import type { ComponentChildren } from 'preact';
import type { Condition } from '../api/status';
import { ago, localTime, words } from './format';

export type Tone = 'good' | 'warn' | 'bad' | 'idle';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <span class={`badge ${tone}`}>
      <span class="dot" />
      {children}
    </span>
  );
}

export const CONDITION_TONES: Record<Condition, Tone> = {
  Running: 'good',
  Connecting: 'warn',
  WaitingForPrimaryHost: 'warn',
  ConnectionFault: 'bad',
  ConfigurationError: 'bad',
  WaitingForPlugin: 'bad',
  Stopped: 'idle',
};

export function ConditionBadge({ condition }: { condition: Condition }) {
  return <Badge tone={CONDITION_TONES[condition]}>{words(condition)}</Badge>;
}

const STALE = 500;
const GOOD = 192;
const UNCERTAIN = 64;

export function isUsable(quality: number): boolean {
  return quality >= UNCERTAIN && quality !== STALE;
}

/** Good is plain text, so that colour in a table of values always means trouble. */
export function Quality({ code, onlyTrouble }: { code: number; onlyTrouble?: boolean }) {
  if (code === STALE) return <Badge tone="warn">Stale</Badge>;
  if (code >= GOOD) return onlyTrouble ? null : <span class="muted">Good</span>;
  return code >= UNCERTAIN ? <Badge tone="warn">Uncertain</Badge> : <Badge tone="bad">Bad</Badge>;
}

export function Time({ at, relative }: { at: string | null | undefined; relative?: boolean }) {
  if (!at) return <span class="muted">Never</span>;
  return (
    <time dateTime={at} title={at}>
      {relative ? ago(at) : localTime(at)}
    </time>
  );
}
