import { ChartLine, KeyRound } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { isAdministrator, request, requestText, withQuery } from '../../api/client';
import { useAction, useGet, useLoad } from '../../api/hooks';
import type { BrokerStatus, Listener } from '../../api/status';
import type { TopicValues } from '../../api/values';
import { href } from '../../app/router';
import { Badge } from '../../ui/Badge';
import { Button, LinkButton } from '../../ui/Button';
import { CodeBlock } from '../../ui/CodeBlock';
import { Form, TextField } from '../../ui/Field';
import { Failure, Notice } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { bestListener, isLocalOnly, publishCommand, urlOf } from './address';

interface Device {
  id: string;
  secret: string;
  topic: string;
}

export function ConnectDevice({ broker }: { broker: BrokerStatus }) {
  const listener = bestListener(broker);
  const [device, setDevice] = useState<Device>();
  return (
    <>
      <Card
        title="Connect a device"
        lead="A device signs in as an API client: its id is the MQTT user name, and its secret the password."
      >
        {!listener ? (
          <Notice tone="warn">No MQTT listener is open. An administrator can open one under Settings.</Notice>
        ) : device ? (
          <FirstValue broker={broker} listener={listener} device={device} again={() => setDevice(undefined)} />
        ) : isAdministrator() ? (
          <NewDevice onMade={setDevice} />
        ) : (
          <>
            <p>Ask an administrator for an id and a secret, and try them with this command.</p>
            <Command
              broker={broker}
              listener={listener}
              device={{ id: 'ID', secret: 'SECRET', topic: 'plant/line1/oven' }}
            />
          </>
        )}
      </Card>
      {broker.listeners.length > 0 && (
        <Card title="Addresses">
          <Table
            label="Listeners"
            rows={broker.listeners}
            keyOf={({ scheme }) => scheme}
            columns={[
              { title: 'Address', cell: (it) => <code>{urlOf(it, broker)}</code> },
              { title: 'Encryption', cell: ({ encrypted }) => (encrypted ? <Badge tone="good">TLS</Badge> : 'None') },
              { title: 'Reachable from', cell: (it) => (isLocalOnly(it) ? "The hub's machine only" : 'The network') },
            ]}
          />
        </Card>
      )}
    </>
  );
}

function NewDevice({ onMade }: { onMade: (device: Device) => void }) {
  const [name, setName] = useState('');
  const [topic, setTopic] = useState('plant/line1/oven');
  const { run, busy, problem } = useAction();
  const make = async () => {
    const made = await request<Device>('POST', '/clients', { name: name || topic, publish: [`${topic}/#`] });
    onMade({ ...made, topic });
  };
  return (
    <Form onSubmit={() => run(make)}>
      <div class="fields">
        <TextField label="Topic" required value={topic} onChange={setTopic} help="It may publish here and below." />
        <TextField label="Device name" value={name} placeholder={topic} onChange={setName} />
      </div>
      <Failure problem={problem} />
      <div>
        <Button submit primary icon={KeyRound} busy={busy}>
          Make its credentials
        </Button>
      </div>
    </Form>
  );
}

function Command({ broker, listener, device }: { broker: BrokerStatus; listener: Listener; device: Device }) {
  const authority = useLoad(listener.encrypted ? 'authority' : null, (abort) =>
    requestText('GET', '/tls/ca.crt', undefined, abort),
  ).data;
  return (
    <CodeBlock
      label="command"
      text={publishCommand(listener, broker, { ...device, payload: '{"temperature": 181.5}', authority })}
    />
  );
}

function FirstValue({
  broker,
  listener,
  device,
  again,
}: {
  broker: BrokerStatus;
  listener: Listener;
  device: Device;
  again: () => void;
}) {
  const { topic } = device;
  const [since] = useState(Date.now());
  const fields =
    useGet<TopicValues>(withQuery('/topics', { filter: topic }), { every: 1000 }).data?.topics[0]?.fields ?? {};
  // Values that were there before do not show that this device works.
  const [field] = Object.entries(fields).find(([, { time }]) => Date.parse(time) >= since - 5000) ?? [];
  const trend = (
    <LinkButton primary icon={ChartLine} href={href('/explorer', { topic, series: `${topic}#${field}`, range: '5m' })}>
      See its trend
    </LinkButton>
  );
  return (
    <>
      <p>
        Paste this into a terminal {isLocalOnly(listener) && "on the hub's machine "}to send a value. It holds the
        secret, which is not shown again.
      </p>
      <Command broker={broker} listener={listener} device={device} />
      {field === undefined ? (
        <Notice tone="idle">Waiting for a value on {topic}…</Notice>
      ) : (
        <Notice tone="good" action={trend}>
          A value arrived, and is stored.
        </Notice>
      )}
      <div>
        <Button onClick={again}>Connect another</Button>
      </div>
    </>
  );
}
