import { Plug } from 'lucide-preact';
import { mayEdit, request, withQuery } from '../../api/client';
import { useSettled } from '../../api/hooks';
import type { BrokerStatus } from '../../api/status';
import { parameter, setParameters } from '../../app/router';
import { Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { Excerpt } from '../../ui/CodeBlock';
import { ConfirmButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { SearchBox } from '../../ui/Field';
import { count, plural } from '../../ui/format';
import { Card } from '../../ui/Page';
import { Paged, Table, type TableColumn } from '../../ui/Table';
import { chosenOf, Segments } from '../../ui/Tabs';

interface MqttSession {
  clientId: string;
  apiClient: string | null;
  workspace: string | null;
  subscriptions: string[];
  waiting: number;
}

type Connected = MqttSession & { address: string; protocol: string; connected: string };
type Away = MqttSession & { since: string; expires: string; missed: number };

const SHARED: TableColumn<MqttSession>[] = [
  {
    title: 'Client ID',
    cell: ({ clientId, apiClient, workspace }) => (
      <>
        <strong>{clientId}</strong>
        <div class="help">{[apiClient ?? 'Anonymous', workspace].filter(Boolean).join(' in ')}</div>
      </>
    ),
  },
  {
    title: 'Subscriptions',
    kind: 'prose',
    cell: ({ subscriptions }) => <Excerpt text={subscriptions.join(', ') || '–'} />,
  },
  { title: 'Waiting', kind: 'number', cell: ({ waiting }) => count(waiting) },
];

export function Connections({ broker }: { broker?: BrokerStatus }) {
  const views = {
    connected: `Connected (${count(broker?.clients ?? 0)})`,
    away: `Away (${count(broker?.sessionsAway ?? 0)})`,
  };
  const view = chosenOf('view', views);
  const search = useSettled(parameter('search'));
  return (
    <Card>
      <div class="heading">
        <div>
          <Segments label="Clients" name="view" options={views} chosen={view} clears={['after']} />
        </div>
        <SearchBox
          label="Client ID or API client"
          value={parameter('search')}
          onChange={(text) => setParameters({ search: text, after: null })}
        />
      </div>
      {view === 'connected' ? <ConnectedTable search={search} /> : <AwayTable search={search} />}
    </Card>
  );
}

function ConnectedTable({ search }: { search: string }) {
  return (
    <Paged<{ clients: Connected[] }> path="/broker/clients" query={{ search }} cursor="after">
      {({ clients }) => (
        <Table<Connected>
          label="Connected clients"
          rows={clients}
          keyOf={({ clientId }) => clientId}
          empty={
            <Empty icon={Plug} title={search ? 'No client matches' : 'No client is connected'}>
              <a href="#/broker">Connect a device</a>
            </Empty>
          }
          columns={[
            ...SHARED,
            { title: 'From', cell: ({ address }) => address },
            { title: 'Protocol', cell: ({ protocol }) => protocol },
            { title: 'Connected', cell: ({ connected }) => <Time at={connected} relative /> },
            mayEdit() && {
              title: 'Actions',
              kind: 'actions',
              cell: ({ clientId }) => (
                <ActionButton action={() => request('POST', withQuery('/broker/clients/disconnect', { clientId }))}>
                  Disconnect
                </ActionButton>
              ),
            },
          ]}
        />
      )}
    </Paged>
  );
}

function AwayTable({ search }: { search: string }) {
  return (
    <Paged<{ sessions: Away[] }> path="/broker/sessions-away" query={{ search }} cursor="after">
      {({ sessions }) => (
        <Table<Away>
          label="Sessions away"
          rows={sessions}
          keyOf={({ clientId }) => clientId}
          empty={
            <Empty icon={Plug} title={search ? 'No session matches' : 'No session is away'}>
              <p>
                When a client with a saved session disconnects, its messages wait for it on disk, and it is listed here.
              </p>
            </Empty>
          }
          columns={[
            ...SHARED,
            { title: 'Missed', kind: 'number', cell: ({ missed }) => count(missed) },
            { title: 'Left', cell: ({ since }) => <Time at={since} relative /> },
            { title: 'Expires', cell: ({ expires }) => <Time at={expires} relative /> },
            mayEdit() && {
              title: 'Actions',
              kind: 'actions',
              cell: ({ clientId, waiting }) => (
                <ConfirmButton
                  title={`End the session of ${clientId}?`}
                  verb="End it"
                  consequence={`Its subscriptions end, and it never gets the ${plural(waiting, 'message')} waiting for it.`}
                  action={() => request('DELETE', withQuery('/broker/sessions', { clientId }))}
                >
                  End
                </ConfirmButton>
              ),
            },
          ]}
        />
      )}
    </Paged>
  );
}
