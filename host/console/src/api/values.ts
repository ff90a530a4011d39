import { computed, signal } from '@preact/signals';
import { useEffect, useId } from 'preact/hooks';
import type { Json } from './json';

export interface Sample {
  time: string;
  value: Json;
  quality: number;
}

export interface Payload {
  time: string;
  payload: string;
  encoding: 'text' | 'base64';
  payloadBytes: number;
}

export interface TopicValues {
  topics: { topic: string; fields: Record<string, Sample> }[];
}

export type Fields = ReadonlyMap<string, Sample>;

/** Servers and proxies refuse a longer address. */
const MAX_QUERY_CHARACTERS = 5000;

const wishes = signal<Record<string, string[]>>({});
const values = signal<ReadonlyMap<string, Fields>>(new Map());

/** A browser opens only six connections to a host, so all views share the tab's one stream. */
export const watchedTopics = computed(() => {
  const shortListsFirst = Object.values(wishes.value).sort((a, b) => a.length - b.length);
  let room = MAX_QUERY_CHARACTERS;
  return [...new Set(shortListsFirst.flat())].filter((topic) => {
    room -= `&topic=${encodeURIComponent(topic)}`.length;
    return room > 0;
  });
});

export function recordValues(changed: TopicValues): void {
  const watched = new Set(watchedTopics.value);
  const next = new Map([...values.value].filter(([topic]) => watched.has(topic)));
  for (const { topic, fields } of changed.topics) {
    next.set(topic, new Map([...(next.get(topic) ?? []), ...Object.entries(fields)]));
  }
  values.value = next;
}

/** The current values of topics that exist and may be read, as they change. */
export function useLiveValues(topics: string[]): ReadonlyMap<string, Fields> {
  const id = useId();
  // No topic can hold a #.
  const joined = topics.join('#');
  useEffect(() => {
    wishes.value = { ...wishes.value, [id]: joined.split('#').filter(Boolean) };
  }, [id, joined]);
  useEffect(
    () => () => {
      const { [id]: _, ...others } = wishes.value;
      wishes.value = others;
    },
    [id],
  );
  return values.value;
}
