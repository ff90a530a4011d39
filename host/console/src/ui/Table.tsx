import type { ComponentChildren } from 'preact';
import { type Query, withQuery } from '../api/client';
import { useGet } from '../api/hooks';
import { hrefWith, parameter } from '../app/router';
import { LinkButton } from './Button';
import { Await } from './Notice';

export interface TableColumn<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** `prose` takes the spare width and wraps. The title of `actions` is only for screen readers. */
  kind?: 'number' | 'prose' | 'actions';
}

interface TableProps<T> {
  label: string;
  rows: readonly T[];
  /** A column that is false is left out. */
  columns: (TableColumn<T> | false)[];
  keyOf: (row: T) => string | number | bigint;
  empty?: ComponentChildren;
}

export function Table<T>({ label, rows, columns, keyOf, empty }: TableProps<T>) {
  if (rows.length === 0 && empty) return <>{empty}</>;
  const shown = columns.filter((column) => column !== false);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="table" tabIndex={0} aria-label={`${label} table`}>
      <table>
        <thead>
          <tr>
            {shown.map(({ title, kind }) => (
              <th key={title} class={kind}>
                <span class={kind === 'actions' ? 'unseen' : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={String(keyOf(row))}>
              {shown.map(({ title, kind, cell }) => (
                <td key={title} class={kind} data-title={title}>
                  {kind === 'actions' ? <div class="row">{cell(row)}</div> : cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

interface PagedProps<Reply> {
  path: string;
  query?: Query;
  /** The route's parameter that takes `next`. The link holds it under the same name. */
  cursor: 'after' | 'before';
  children: (reply: Reply) => ComponentChildren;
}

export const PAGE_ROWS = 50;

type Next = string | number | bigint | null;

/** One page of a list that the hub pages. */
export function Paged<Reply>({ path, query, cursor, children }: PagedProps<Reply>) {
  const loaded = useGet<Reply & { next: Next }>(
    withQuery(path, { ...query, limit: PAGE_ROWS, [cursor]: parameter(cursor) }),
    { every: 3000, keep: true },
  );
  return (
    <Await loaded={loaded}>
      {(reply) => (
        <>
          {children(reply)}
          <PageLinks cursor={cursor} next={reply.next} />
        </>
      )}
    </Await>
  );
}

export function PageLinks({ cursor, next }: { cursor: 'after' | 'before'; next: Next }) {
  const at = parameter(cursor);
  if (!at && next === null) return null;
  return (
    <div class="row end">
      {at && (
        <LinkButton href={hrefWith({ [cursor]: null })}>{cursor === 'before' ? 'Newest' : 'First page'}</LinkButton>
      )}
      {next !== null && (
        <LinkButton href={hrefWith({ [cursor]: next })}>{cursor === 'before' ? 'Older' : 'Next page'}</LinkButton>
      )}
    </div>
  );
}
