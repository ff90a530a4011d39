import { useEffect, useRef, useState } from 'preact/hooks';
import { apiUrl } from './client';
import { awake } from './hooks';
import { parseJson } from './json';

const RETRY_MILLIS = 1500;

export type StreamState = 'opening' | 'open' | 'lost';

/**
 * Follows server-sent events while the tab shows, and reconnects for ever.
 * A stream that promises an event every `silence` ms counts as lost without one: a cut cable sends no error.
 */
export function useStream<Events>(
  path: string | null,
  handlers: { [Name in keyof Events]: (data: Events[Name]) => void },
  silence?: number,
): StreamState {
  const [state, setState] = useState<StreamState>('opening');
  const latest = useRef({ path, handlers });
  latest.current = { path, handlers };
  const visible = awake.value;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the rule does not know that a signal changes.
  useEffect(() => {
    if (path === null || !visible) return;
    let source: EventSource;
    let timer: number | undefined;
    const lose = () => {
      // The browser would not try again after an error status, such as a proxy's 502.
      source.close();
      setState('lost');
      clearTimeout(timer);
      timer = window.setTimeout(open, RETRY_MILLIS);
    };
    const expectMore = () => {
      clearTimeout(timer);
      if (silence) timer = window.setTimeout(lose, silence);
    };
    const open = () => {
      source = new EventSource(apiUrl(path));
      source.onopen = () => setState('open');
      source.onerror = lose;
      for (const name of Object.keys(latest.current.handlers) as (keyof Events & string)[]) {
        source.addEventListener(name, (event: MessageEvent<string>) => {
          expectMore();
          // The handlers may be those of the next stream already.
          if (latest.current.path === path) latest.current.handlers[name](parseJson(event.data) as Events[typeof name]);
        });
      }
      expectMore();
    };
    open();
    return () => {
      clearTimeout(timer);
      source.close();
    };
  }, [path, visible, silence]);

  return path === null ? 'opening' : state;
}
