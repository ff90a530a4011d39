import { computed, signal } from '@preact/signals';
import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { exchange, Problem, request, sessionEnded } from './client';

const tabVisible = signal(!document.hidden);
document.addEventListener('visibilitychange', () => {
  tabVisible.value = !document.hidden;
});

/** Nothing is read while nobody can see it. */
export const awake = computed(() => tabVisible.value && !sessionEnded.value);

/** Rises when what was read may be out of date: after a change, and when the hub is back. */
const revision = signal(0);

export function refreshAll(): void {
  revision.value++;
}

export interface Loaded<T> {
  data?: T;
  problem?: Problem;
}

/**
 * Loads again when `key` changes, after any change made here, and every `every` ms while the tab shows.
 * A null key loads nothing. With `keep`, the last key's data stays until the next has come.
 * `put` shows what a change has answered with, ahead of the next load.
 */
export function useLoad<T>(
  key: string | null,
  load: (abort: AbortSignal) => Promise<T>,
  { every, keep }: { every?: number; keep?: boolean } = {},
): Loaded<T> & { put: (data: T) => void } {
  const [state, setState] = useState<Loaded<T> & { key?: string }>({});
  const latest = useRef(load);
  latest.current = load;
  const visible = awake.value;
  const wanted = revision.value;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to load again.
  useEffect(() => {
    if (key === null || !visible) return;
    const abort = new AbortController();
    let timer: number | undefined;
    const run = async () => {
      try {
        const data = await latest.current(abort.signal);
        if (!abort.signal.aborted) setState({ key, data });
      } catch (error) {
        if (abort.signal.aborted) return;
        const problem = Problem.of(error);
        // What is on the page stays there through an outage.
        setState((old) => ({ key, problem, data: old.key === key && problem.isOutage ? old.data : undefined }));
      }
      if (every && !abort.signal.aborted) timer = window.setTimeout(run, every);
    };
    run();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, visible, wanted, every]);

  const put = (data: T) => setState({ key: key ?? undefined, data });
  if (state.key === key) return { ...state, put };
  return { data: keep && key !== null ? state.data : undefined, put };
}

export function useGet<T>(path: string | null, options?: { every?: number; keep?: boolean }) {
  return useLoad(path, (abort) => request<T>('GET', path ?? '', undefined, abort), options);
}

export function useVersioned<T>(path: string) {
  return useLoad(path, (abort) => exchange<T>('GET', path, { abort }));
}

export interface Action {
  busy: boolean;
  succeeded?: boolean;
  problem?: Problem;
  /** Never rejects: a failure lands in `problem`. Does nothing while the last is under way. */
  run: (work: () => Promise<unknown>) => Promise<void>;
  reset: () => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run' | 'reset'>>({ busy: false });
  const running = useRef(false);
  const run = useCallback(async (work: () => Promise<unknown>) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false, succeeded: true });
      refreshAll();
    } catch (error) {
      const problem = Problem.of(error);
      setState({ busy: false, problem });
      // The role may have changed, or another window may have signed in anew, or saved.
      if (problem.status === 403 || problem.isChangedMeanwhile) refreshAll();
    } finally {
      running.current = false;
    }
  }, []);
  return { ...state, run, reset: () => setState({ busy: running.current }) };
}

/** The value, once typing has paused. */
export function useSettled<T>(value: T, millis = 250): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), millis);
    return () => clearTimeout(timer);
  }, [value, millis]);
  return settled;
}
