import { applyEdits, modify, type Node, parseTree } from 'jsonc-parser';
import { exchangeText, Problem, type Versioned } from '../../api/client';
import type { Json } from '../../api/json';
import { worldPath } from '../../api/model';

export const EMPTY_WORLD = '{\n  "types": [],\n  "instances": [],\n  "patterns": []\n}\n';

/** The file as it was typed, comments and all. */
export async function readWorld(name: string, abort?: AbortSignal): Promise<Versioned<string>> {
  try {
    return await exchangeText('GET', `${worldPath(name)}?raw=true`, { abort });
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return { value: EMPTY_WORLD, version: null };
    throw error;
  }
}

function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.find(
    (property) => String(property.children?.[0]?.value).toLowerCase() === key.toLowerCase(),
  );
}

/** Adds to one of the file's lists, and leaves the rest of its text alone. */
export function append(text: string, list: string, entry: Json): string {
  const typedKey = propertyOf(parseTree(text), list)?.children?.[0]?.value ?? list;
  return applyEdits(
    text,
    modify(text, [typedKey, -1], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
  );
}

/** The lines, from 1, that faults' paths name: each that of the nearest thing that is there. */
export function linesOfPaths(text: string, paths: string[]): number[] {
  const root = paths.length ? parseTree(text) : undefined;
  return paths.map((path) => {
    const stated = /^line (\d+)/.exec(path);
    if (stated) return Number(stated[1]);
    let node = root;
    for (const step of path.split(':')) {
      const child = node?.type === 'array' ? node.children?.[Number(step)] : propertyOf(node, step)?.children?.[1];
      if (!child) break;
      node = child;
    }
    return text.slice(0, node?.offset ?? 0).split('\n').length;
  });
}
