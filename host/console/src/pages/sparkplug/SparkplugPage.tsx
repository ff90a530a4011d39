import { CornerDownRight, RefreshCw, Zap } from 'lucide-preact';
import { isAdministrator, request, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import { href, parameter, setParameters } from '../../app/router';
import { Badge, Time, type Tone } from '../../ui/Badge';
import { ActionButton, LinkButton } from '../../ui/Button';
import { RemoveButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { SearchBox } from '../../ui/Field';
import { count, plural } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card, Page } from '../../ui/Page';
import { Table } from '../../ui/Table';

interface Device {
  topic: string;
  device?: string;
  online: boolean;
  state: 'Online' | 'Offline' | 'Unknown' | 'Unborn';
  metricCount: number;
}

interface EdgeNode extends Device {
  group: string;
  node: string;
  origin: string;
  lastBirth: string | null;
  lastMessage: string | null;
  devices: Device[];
}

const TONES: Record<Device['state'], Tone> = { Online: 'good', Offline: 'bad', Unknown: 'warn', Unborn: 'warn' };
const NODES_SHOWN = 200;

export function SparkplugPage() {
  const loaded = useGet<{ nodes: EdgeNode[] }>('/sparkplug/nodes', { every: 2000 });
  const search = parameter('search');
  const matches = ({ topic }: Device) => topic.toLowerCase().includes(search.toLowerCase());
  const nodes = loaded.data?.nodes ?? [];
  const found = nodes.filter((node) => matches(node) || node.devices.some(matches));
  return (
    <Page
      title="Sparkplug"
      lead={
        nodes.length > 0 &&
        `${count(nodes.filter(({ online }) => online).length)} of ${plural(nodes.length, 'edge node')} online.`
      }
      actions={
        nodes.length > 0 && (
          <SearchBox
            label="Search nodes and devices"
            value={search}
            onChange={(text) => setParameters({ search: text })}
          />
        )
      }
    >
      <Await loaded={loaded}>
        {() =>
          nodes.length === 0 ? (
            <Card>
              <Empty icon={Zap} title="No edge node has been heard">
                <p>
                  Nodes appear by themselves, once they publish to the built-in broker or to one that a source reads.
                </p>
                <LinkButton primary href="#/broker">
                  Connect a device
                </LinkButton>
              </Empty>
            </Card>
          ) : (
            [...Map.groupBy(found.slice(0, NODES_SHOWN), ({ group }) => group)].map(([group, members]) => (
              <Group key={group} name={group} nodes={members} />
            ))
          )
        }
      </Await>
      {found.length > NODES_SHOWN && (
        <p class="muted">And {plural(found.length - NODES_SHOWN, 'more node')}. Search to find them.</p>
      )}
      {search && found.length === 0 && <p class="muted">Nothing has that in its name.</p>}
    </Page>
  );
}

function Group({ name, nodes }: { name: string; nodes: EdgeNode[] }) {
  const rows = nodes.flatMap((node): (Device & Partial<EdgeNode>)[] => [node, ...node.devices]);
  return (
    <Card title={name} lead={`Group of ${plural(nodes.length, 'node')}`}>
      <Table
        label={`Nodes of ${name}`}
        rows={rows}
        keyOf={({ topic }) => topic}
        columns={[
          {
            title: 'Node or device',
            cell: ({ topic, node, device }) => (
              <>
                {device !== undefined && <CornerDownRight size={14} class="muted" />}{' '}
                <a href={href('/explorer', { topic })}>{device ?? node}</a>
              </>
            ),
          },
          { title: 'State', cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
          { title: 'Metrics', kind: 'number', cell: ({ metricCount }) => count(metricCount) },
          { title: 'Born', cell: (row) => row.devices && <Time at={row.lastBirth} /> },
          { title: 'Last heard', cell: (row) => row.devices && <Time at={row.lastMessage} relative /> },
          { title: 'Through', cell: ({ origin }) => origin },
          isAdministrator() && {
            title: 'Actions',
            kind: 'actions',
            cell: (row) => <Actions of={row} />,
          },
        ]}
      />
    </Card>
  );
}

function Actions({ of: { topic, device, online } }: { of: Device }) {
  return (
    <>
      {device === undefined && (
        <ActionButton
          icon={RefreshCw}
          done="Asked."
          action={() => request('POST', '/sparkplug/commands', { topic, field: 'Node Control/Rebirth', value: true })}
        >
          Rebirth
        </ActionButton>
      )}
      {!online && (
        <RemoveButton
          name={topic}
          verb="Forget"
          consequence="It leaves this list and the model until it is born again. Its history stays."
          action={() => request('DELETE', withQuery('/sparkplug/nodes', { topic }))}
        />
      )}
    </>
  );
}
