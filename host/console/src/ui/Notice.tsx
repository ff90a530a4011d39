import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { Problem } from '../api/client';
import type { Loaded } from '../api/hooks';
import type { Tone } from './Badge';

export const TONE_ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, idle: Info };

export function Notice({
  tone,
  action,
  children,
}: {
  tone: Tone;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  const Icon = TONE_ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon size={17} />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ problem }: { problem?: Problem }) {
  return problem ? <Notice tone="bad">{problem.message}</Notice> : null;
}

/** What was read, or why it was not. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (loaded.data !== undefined) return <>{children(loaded.data)}</>;
  if (loaded.problem) return <Failure problem={loaded.problem} />;
  return <div class="loading" role="progressbar" aria-label="Loading" />;
}
