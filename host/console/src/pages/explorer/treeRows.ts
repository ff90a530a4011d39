import { request, withQuery } from '../../api/client';

export interface TreeNode {
  name: string;
  path: string;
  topics: number;
  children: number;
  isTopic: boolean;
}

export interface TreeRow extends TreeNode {
  depth: number;
  open: boolean;
  /** Set on the last row read of a list that has more: the key of that list's limit. */
  unfinished?: string;
}

export const FIRST_ROWS = 200;
const PAGE_ROWS = 100_000;

/** No path can hold a #. */
export const TOP = '#';

/** The rows in view: matches of a search, or else the tree with its open branches. `limits` says how far each was read. */
export async function readRows(
  search: string,
  limits: ReadonlyMap<string, number>,
  abort: AbortSignal,
): Promise<TreeRow[]> {
  const readList = async (branch: string, depth: number): Promise<TreeRow[]> => {
    const wanted = limits.get(branch) ?? FIRST_ROWS;
    const nodes: TreeNode[] = [];
    let after: string | null = null;
    do {
      // An empty name is a level too, so `branch` and `after` are sent even when empty.
      const exact = Object.entries({ branch: branch === TOP ? null : branch, after })
        .map(([key, value]) => (value === null ? '' : `&${key}=${encodeURIComponent(value)}`))
        .join('');
      const path: string =
        withQuery('/topics/tree', { search, limit: Math.min(PAGE_ROWS, wanted - nodes.length) }) + exact;
      const page = await request<{ nodes: TreeNode[]; next: string | null }>('GET', path, undefined, abort);
      nodes.push(...page.nodes);
      after = page.next;
    } while (after !== null && nodes.length < wanted);

    const subtrees = nodes.map(async (node, index) => {
      const open = !search && node.children > 0 && limits.has(node.path);
      const row: TreeRow = { ...node, depth, open, children: search ? 0 : node.children };
      if (after !== null && index === nodes.length - 1) row.unfinished = branch;
      return open ? [row, ...(await readList(node.path, depth + 1))] : [row];
    });
    return (await Promise.all(subtrees)).flat();
  };
  return readList(TOP, 0);
}

export function ancestorsOf(topic: string): string[] {
  const levels = topic.split('/');
  return levels.slice(1).map((_, index) => levels.slice(0, index + 1).join('/'));
}
