import { ChevronDown, ChevronRight, Inbox, SearchX, Tag } from 'lucide-preact';
import { useEffect, useId, useMemo, useRef, useState } from 'preact/hooks';
import { isConfined } from '../../api/client';
import { useLoad, useSettled } from '../../api/hooks';
import { type Fields, useLiveValues } from '../../api/values';
import { go, hrefWith, parameter, setParameters } from '../../app/router';
import { isUsable } from '../../ui/Badge';
import { LinkButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { SearchBox } from '../../ui/Field';
import { count, plural, valueText } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { ancestorsOf, FIRST_ROWS, readRows, type TreeRow } from './treeRows';

const ROW_PIXELS = 30;
const ROWS_DRAWN = 60;
const ROWS_ABOVE = 8;

export function TopicTree({ selected }: { selected: string }) {
  const search = useSettled(parameter('search'), 150);
  const [limits, setLimits] = useState<ReadonlyMap<string, number>>(() => opened(new Map(), selected));
  useEffect(() => setLimits((old) => opened(old, selected)), [selected]);
  const rowsWanted = [...limits.values()].reduce((sum, limit) => sum + limit, 0);
  const loaded = useLoad(JSON.stringify([search, ...limits]), (abort) => readRows(search, limits, abort), {
    // A long list is read again less often.
    every: 3000 + rowsWanted,
    keep: true,
  });
  const setLimit = (branch: string, limit?: number) =>
    setLimits((old) => new Map(limit ? [...old, [branch, limit]] : [...old].filter(([path]) => path !== branch)));

  return (
    <section class="card tree-card" aria-label="Topics">
      <SearchBox
        label="Search topics"
        value={parameter('search')}
        onChange={(text) => setParameters({ search: text })}
      />
      <Await loaded={loaded}>
        {(rows) =>
          rows.length > 0 ? (
            <Rows
              key={search}
              rows={rows}
              selected={selected}
              flat={search !== ''}
              setOpen={(row, open) => setLimit(row.path, open ? FIRST_ROWS : undefined)}
              readMore={(branch) => setLimit(branch, 2 * (limits.get(branch) ?? FIRST_ROWS))}
            />
          ) : search ? (
            <Empty icon={SearchX} title="No topic contains that" />
          ) : (
            <Empty icon={Inbox} title="No topics yet">
              <p>A topic appears with its first message.</p>
              {!isConfined() && (
                <LinkButton primary href="#/broker">
                  Connect a device
                </LinkButton>
              )}
            </Empty>
          )
        }
      </Await>
    </section>
  );
}

function opened(limits: ReadonlyMap<string, number>, topic: string): ReadonlyMap<string, number> {
  return new Map([...ancestorsOf(topic).map((path) => [path, FIRST_ROWS] as const), ...limits]);
}

interface RowsProps {
  rows: TreeRow[];
  selected: string;
  flat: boolean;
  setOpen: (row: TreeRow, open: boolean) => void;
  readMore: (branch: string) => void;
}

/** Only the rows near the viewport are in the page. */
function Rows({ rows, selected, flat, setOpen, readMore }: RowsProps) {
  const id = useId();
  const viewport = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [activePath, setActivePath] = useState(selected);
  const active = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex((row) => row.path === activePath),
      ),
    [rows, activePath],
  );
  const drawn = rows.slice(first, first + ROWS_DRAWN);
  const topicsInView = useSettled(drawn.flatMap((row) => (row.isTopic ? [row.path] : [])).join('#'), 400);
  const values = useLiveValues(topicsInView.split('#'));

  const last = drawn.find((row) => row.unfinished !== undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each row that ends a list.
  useEffect(() => {
    if (last?.unfinished !== undefined) readMore(last.unfinished);
  }, [last?.path]);

  const choose = (row: TreeRow) => {
    setActivePath(row.path);
    if (row.isTopic) go(hrefWith({ topic: row.path }));
    if (row.children > 0 && (!row.isTopic || !row.open || row.path === selected)) setOpen(row, !row.open);
  };
  const moveTo = (index: number) => {
    const [row, view] = [rows[index], viewport.current];
    if (!row || !view) return;
    setActivePath(row.path);
    const top = index * ROW_PIXELS;
    view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + ROW_PIXELS - view.clientHeight));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[active];
    if (!row) return;
    const action = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => (row.open ? moveTo(active + 1) : row.children > 0 && setOpen(row, true)),
      ArrowLeft: () =>
        row.open
          ? setOpen(row, false)
          : moveTo(rows.findLastIndex((above, at) => at < active && above.depth < row.depth)),
      Enter: () => choose(row),
      ' ': () => choose(row),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  return (
    <div
      ref={viewport}
      class="tree"
      role="tree"
      aria-label="Topic tree"
      tabIndex={0}
      aria-activedescendant={active >= first && active < first + ROWS_DRAWN ? `${id}-${active}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={(event) => setFirst(Math.max(0, Math.floor(event.currentTarget.scrollTop / ROW_PIXELS) - ROWS_ABOVE))}
    >
      <div style={{ height: `${rows.length * ROW_PIXELS}px`, paddingTop: `${first * ROW_PIXELS}px` }}>
        {drawn.map((row, offset) => {
          const Icon = row.children === 0 ? Tag : row.open ? ChevronDown : ChevronRight;
          return (
            // biome-ignore lint/a11y: the tree takes the keys, and points at its active row.
            <div
              key={row.path}
              id={`${id}-${first + offset}`}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-expanded={row.children > 0 ? row.open : undefined}
              aria-selected={row.isTopic && row.path === selected}
              data-active={first + offset === active}
              title={row.path}
              style={{ height: `${ROW_PIXELS}px`, paddingLeft: `${8 + row.depth * 14}px` }}
              onClick={() => choose(row)}
            >
              <Icon size={row.children === 0 ? 12 : 14} />
              <span class="name">{flat ? row.path : row.name || '(empty)'}</span>
              {row.isTopic ? (
                <Glimpse fields={values.get(row.path)} />
              ) : (
                <span class="glimpse">{count(row.topics)}</span>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Glimpse({ fields }: { fields?: Fields }) {
  const samples = [...(fields?.values() ?? [])];
  const [only] = samples;
  if (!only) return null;
  const newest = samples.reduce((latest, { time }) => Math.max(latest, Date.parse(time)), 0);
  return (
    <span class="glimpse">
      <span>{samples.length === 1 ? valueText(only.value).slice(0, 40) : plural(samples.length, 'field')}</span>
      {/* A new key starts the pulse again. */}
      <span key={newest} class={samples.some(({ quality }) => isUsable(quality)) ? 'dot pulse' : 'dot warn'} />
    </span>
  );
}
