import { Plus } from 'lucide-preact';
import { mayEdit } from '../../api/client';
import { useGet } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import { destinationRate, type RecordStatus, sourceRate, status } from '../../api/status';
import { href } from '../../app/router';
import { textIn } from '../../forms/settings';
import { ConditionBadge, Time } from '../../ui/Badge';
import { LinkButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { count, duration, rate } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card, Page } from '../../ui/Page';
import { Table, type TableColumn } from '../../ui/Table';
import { DEFINITIONS, type Kind, recordPath, SOURCES } from './kinds';

export function RecordList({ kind }: { kind: Kind }) {
  const add = mayEdit() && (
    <LinkButton primary icon={Plus} href={href(`/${kind.path}`, { new: true })}>
      Add a {kind.noun}
    </LinkButton>
  );
  const empty = (
    <Empty icon={kind.icon} title={`No ${kind.title.toLowerCase()} yet`}>
      <p>
        {mayEdit() ? 'Add one above.' : 'An engineer can add one.'}{' '}
        {kind === SOURCES && (
          <>
            Devices can also connect straight to the <a href="#/broker">built-in broker</a>.
          </>
        )}
      </p>
    </Empty>
  );
  return (
    <Page title={kind.title} lead={kind.purpose} actions={add}>
      <Card>{kind === DEFINITIONS ? <Definitions empty={empty} /> : <Running kind={kind} empty={empty} />}</Card>
    </Page>
  );
}

function Running({ kind, empty }: { kind: Kind; empty: preact.ComponentChildren }) {
  const shared: TableColumn<RecordStatus>[] = [
    {
      title: 'Name',
      cell: ({ id, name, type }) => (
        <>
          <a href={href(recordPath(kind, id))}>{name || id}</a>
          <div class="help">{type}</div>
        </>
      ),
    },
    {
      title: 'Status',
      kind: 'prose',
      cell: ({ status: condition, error }) => (
        <>
          <ConditionBadge condition={condition} />
          <div class="help">{error}</div>
        </>
      ),
    },
  ];
  return (
    <Await loaded={{ data: status.value }}>
      {({ sources, destinations }) =>
        kind === SOURCES ? (
          <Table
            label="Sources"
            rows={sources}
            keyOf={({ id }) => id}
            empty={empty}
            columns={[
              ...shared,
              { title: 'Messages', kind: 'number', cell: ({ id }) => rate(sourceRate(id)) },
              { title: 'Received', kind: 'number', cell: ({ received }) => count(received) },
            ]}
          />
        ) : (
          <Table
            label="Destinations"
            rows={destinations}
            keyOf={({ id }) => id}
            empty={empty}
            columns={[
              ...shared,
              { title: 'Rows', kind: 'number', cell: ({ id }) => rate(destinationRate(id)) },
              { title: 'Backlog', kind: 'number', cell: ({ backlog }) => count(backlog) },
              {
                title: 'Oldest',
                kind: 'number',
                cell: ({ backlog, backlogAge }) => (backlog ? duration(backlogAge ?? 0) : '–'),
              },
              { title: 'Dead letters', kind: 'number', cell: ({ deadLetters }) => count(deadLetters) },
              { title: 'Last delivery', cell: ({ lastDelivery }) => <Time at={lastDelivery} relative /> },
            ]}
          />
        )
      }
    </Await>
  );
}

function Definitions({ empty }: { empty: preact.ComponentChildren }) {
  const loaded = useGet<{ brokers: JsonObject[] }>('/brokers', { every: 5000 });
  return (
    <Await loaded={loaded}>
      {({ brokers }) => (
        <Table
          label="Broker definitions"
          rows={brokers}
          keyOf={({ name }) => String(name)}
          empty={empty}
          columns={[
            {
              title: 'Name',
              cell: ({ name }) => <a href={href(recordPath(DEFINITIONS, String(name)))}>{String(name)}</a>,
            },
            { title: 'Host', cell: (broker) => textIn(broker, 'Host') },
            { title: 'Port', cell: (broker) => textIn(broker, 'Port') || 'Default' },
            { title: 'User name', cell: (broker) => textIn(broker, 'Username') || 'Anonymous' },
          ]}
        />
      )}
    </Await>
  );
}
