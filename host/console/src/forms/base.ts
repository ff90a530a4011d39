import { useRef } from 'preact/hooks';
import type { Versioned } from '../api/client';

/**
 * What a form's edits were made to, whose version a save sends back. It keeps up with what is loaded only while
 * `mayFollow` says that saving would undo nothing of that.
 */
export function useBase<T>(loaded: Versioned<T>, mayFollow: (base: T) => boolean) {
  const base = useRef(loaded);
  if (mayFollow(base.current.value)) base.current = loaded;
  return base;
}
