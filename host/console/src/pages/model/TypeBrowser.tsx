import { ArrowUpFromLine } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { mayEdit, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import { useLiveInstances } from '../../api/instances';
import { type Column, type Instance, type ModelType, shortName, type World } from '../../api/model';
import { href, hrefWith, parameter, setParameters } from '../../app/router';
import { Quality } from '../../ui/Badge';
import { LinkButton } from '../../ui/Button';
import { SearchBox } from '../../ui/Field';
import { localTime, valueText } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { PAGE_ROWS, PageLinks, Table } from '../../ui/Table';

const TYPES_LISTED = 200;
const COLUMNS_SHOWN = 60;

const titleOf = ({ label, uri }: { label?: string; uri: string }) => label ?? shortName(uri);
const hasInstances = ({ kind }: ModelType) => kind === 'entity' || kind === 'relationship';

export function TypeBrowser({ world, empty }: { world: World; empty: ComponentChildren }) {
  const { branch, domain } = world;
  const loaded = useGet<{ types: ModelType[] }>(
    `${withQuery('/model/types', { branch, domain })}#${world.generation}`,
    { keep: true },
  );
  const search = parameter('search').toLowerCase();
  return (
    <Await loaded={loaded}>
      {({ types: unsorted }) => {
        const types = unsorted.toSorted((a, b) => Number(hasInstances(b)) - Number(hasInstances(a)));
        const isLeaf = ({ uri }: ModelType) => !types.some(({ parentUri }) => parentUri === uri);
        const type = types.find(({ uri }) => uri === parameter('type')) ?? types.find(isLeaf);
        if (!type) return empty;
        const listed = types
          .filter((it) => `${it.uri} ${it.label}`.toLowerCase().includes(search))
          .slice(0, TYPES_LISTED);
        return (
          <div class="model">
            <nav class="card type-list" aria-label="Types">
              {types.length > 15 && (
                <SearchBox
                  label="Search types"
                  value={parameter('search')}
                  onChange={(text) => setParameters({ search: text })}
                />
              )}
              {listed.map((it) => (
                <a
                  key={it.uri}
                  href={hrefWith({ type: it.uri, after: null })}
                  aria-current={it === type ? 'true' : undefined}
                >
                  <span>{titleOf(it)}</span>
                  {it.kind !== 'entity' && <span class="help">{it.kind}</span>}
                </a>
              ))}
            </nav>
            <div class="stack">
              {hasInstances(type) && <Instances world={world} type={type} types={types} />}
              <Definition type={type} />
            </div>
          </div>
        );
      }}
    </Await>
  );
}

function Instances({ world: { branch, domain }, type, types }: { world: World; type: ModelType; types: ModelType[] }) {
  const columns = (type.properties ?? []).flatMap((property) =>
    property.columns.map((column) => ({
      column,
      title: (property.label ?? property.name) + column.column.slice(property.uri.length),
    })),
  );
  const live = useLiveInstances({ instancesOf: type.uri, branch, domain, after: parameter('after'), limit: PAGE_ROWS });
  const send = mayEdit() && (
    <LinkButton icon={ArrowUpFromLine} href={href('/destinations', { new: true, typeUri: type.uri, branch, domain })}>
      Send to a destination
    </LinkButton>
  );
  return (
    <Card title={titleOf(type)} lead="Its instances, with their current values." actions={send}>
      <Await loaded={live}>
        {({ instances }) => (
          <Table
            label="Instances"
            rows={instances}
            keyOf={({ uri }) => uri}
            empty={
              <p class="muted">
                None yet. List one in the file, or publish to a topic that one of its patterns matches.
              </p>
            }
            columns={[
              {
                title: 'Instance',
                cell: (it) =>
                  it.topic ? (
                    <a href={href('/explorer', { topic: it.topic })} title={it.uri}>
                      {titleOf(it)}
                    </a>
                  ) : (
                    titleOf(it)
                  ),
              },
              ...columns.slice(0, COLUMNS_SHOWN).map(({ column, title }) => ({
                title,
                cell: (it: Instance) => <Cell instance={it} column={column} types={types} />,
              })),
            ]}
          />
        )}
      </Await>
      <PageLinks cursor="after" next={live.data?.next ?? null} />
      {columns.length > COLUMNS_SHOWN && (
        <p class="muted">These are the first {COLUMNS_SHOWN} columns. The Explorer has every field.</p>
      )}
    </Card>
  );
}

function Cell({ instance, column, types }: { instance: Instance; column: Column; types: ModelType[] }) {
  const cell = instance.values[column.column];
  if (!cell) return <span class="muted">–</span>;
  if (cell.error) return <span class="error-text">{cell.error}</span>;
  const member =
    column.enumTypeUri &&
    types.find(({ uri }) => uri === column.enumTypeUri)?.members?.find(({ key }) => key === cell.value);
  const text =
    column.type === 'xsd:dateTime' && typeof cell.value === 'string'
      ? localTime(cell.value)
      : valueText(cell.value).slice(0, 80);
  return (
    <span class="cell">
      {member ? (member.label ?? member.name) : text} <Quality code={cell.quality} onlyTrouble />
    </span>
  );
}

function Definition({ type }: { type: ModelType }) {
  const lead = (
    <>
      <code>{type.uri}</code>,{' '}
      {type.parentUri ? (
        <>
          a kind of <a href={hrefWith({ type: type.parentUri, after: null })}>{shortName(type.parentUri)}</a>
        </>
      ) : (
        `of kind ${type.kind}`
      )}
    </>
  );
  return (
    <Card title="Definition" lead={lead}>
      {type.members && (
        <Table
          label="Members"
          rows={type.members}
          keyOf={({ name }) => name}
          columns={[
            { title: 'Key', cell: ({ key }) => valueText(key) },
            { title: 'Name', cell: ({ name }) => name },
            { title: 'Label', cell: ({ label }) => label },
          ]}
        />
      )}
      {type.properties && (
        <Table
          label="Properties"
          rows={type.properties.slice(0, 1000)}
          keyOf={({ uri }) => uri}
          empty={<p class="muted">It has no properties.</p>}
          columns={[
            { title: 'Property', cell: ({ label, name }) => <strong>{label ?? name}</strong> },
            { title: 'URI', cell: ({ uri }) => <code>{uri}</code> },
            {
              title: 'Type',
              cell: (it) =>
                it.type.startsWith('xsd:') ? (
                  it.type
                ) : (
                  <a href={hrefWith({ type: it.type, after: null })}>{shortName(it.type)}</a>
                ),
            },
            {
              title: 'Reads the field',
              kind: 'prose',
              cell: ({ columns }) => (
                <code>{[...new Set(columns.flatMap(({ field }) => field ?? []))].join(', ')}</code>
              ),
            },
          ]}
        />
      )}
      {!type.members && !type.properties && <p class="muted">Its parts show as columns of the types that use it.</p>}
    </Card>
  );
}
