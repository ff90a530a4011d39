import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { type Query, withQuery } from '../api/client';

export interface Place {
  path: string;
  segments: string[];
  query: URLSearchParams;
}

function read(): Place {
  const { pathname, searchParams } = new URL(`place:${location.hash.slice(1) || '/'}`);
  const segments = pathname.split('/').filter(Boolean);
  return { path: pathname, segments: segments.map(decodeSegment), query: searchParams };
}

/** Unlike decodeURIComponent, this does not throw on a link that was cut short. */
function decodeSegment(segment: string): string {
  return new URLSearchParams(`s=${segment}`).get('s') ?? '';
}

export const place = signal(read());

let unsaved = false;

function viewOf({ path, query }: Place): string {
  return [path, ...['tab', 'new', 'type', 'world'].map((name) => query.get(name))].join();
}

window.addEventListener('hashchange', (event) => {
  if (unsaved && viewOf(read()) !== viewOf(place.value) && !confirm('Leave this page and lose your unsaved changes?')) {
    history.pushState(null, '', event.oldURL);
    return;
  }
  place.value = read();
});

window.addEventListener('beforeunload', (event) => {
  if (unsaved) event.preventDefault();
});

/** Asks before a link leads away from edits. */
export function useUnsavedWarning(edited: boolean): void {
  useLayoutEffect(() => {
    unsaved = edited;
    return () => {
      unsaved = false;
    };
  }, [edited]);
}

export function href(path: string, query?: Query): string {
  return `#${withQuery(path, query)}`;
}

export function go(link: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', link);
  place.value = read();
}

/** As a click on the link would, so it asks before leaving edits. */
export function follow(link: string): void {
  location.hash = link;
}

export function parameter(name: string): string {
  return place.value.query.get(name) ?? '';
}

/** This page, with some of its parameters changed. */
export function hrefWith(changes: Query): string {
  const { path, query } = place.value;
  return href(path, { ...Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)])), ...changes });
}

export function setParameters(changes: Query): void {
  go(hrefWith(changes), { replace: true });
}
