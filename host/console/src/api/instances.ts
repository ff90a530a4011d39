import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { withQuery } from './client';
import { type Loaded, useGet } from './hooks';
import type { Instance } from './model';

export interface InstancePage {
  instances: Instance[];
  next: string | null;
}

type Wish = { instancesOf: string; branch: string; domain: string; after: string; limit: number };

/** The page that the tab's stream is to follow. */
export const watchedInstances = signal<Wish | undefined>(undefined);
const streamed = signal<{ key: string; page: InstancePage } | undefined>(undefined);

export function recordInstances(wish: Wish | undefined, page: InstancePage): void {
  if (wish) streamed.value = { key: pathOf(wish), page };
}

function pathOf({ instancesOf, ...page }: Wish): string {
  return withQuery('/model/instances', { type: instancesOf, ...page });
}

/** A page of a type's instances, as their values change. */
export function useLiveInstances(wish: Wish): Loaded<InstancePage> {
  const key = pathOf(wish);
  // A stream cannot say what is wrong with a link, and this read can.
  const first = useGet<InstancePage>(key);
  const sound = first.data !== undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the wish.
  useEffect(() => {
    if (sound) watchedInstances.value = wish;
    return () => {
      watchedInstances.value = undefined;
      streamed.value = undefined;
    };
  }, [key, sound]);
  return streamed.value?.key === key ? { data: streamed.value.page } : first;
}
