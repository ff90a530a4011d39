import { ChartLine, KeyRound } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { exchangeText, isAdministrator, request, withQuery } from '../../api/client';
import { useAction, useLoad } from '../../api/hooks';
import type { BrokerStatus, Listener } from '../../api/status';
import { type TopicValues, useLiveValues } from '../../api/values';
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
  /** The times of the topic's values before it had credentials. */
  timesBefore?: Record<string, string>;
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
    if (/[+#]/.test(topic)) throw new Error('Give one topic, with no + or #.');
    const { topics } = await request<TopicValues>('GET', withQuery('/topics', { filter: topic, limit: 1 }));
    const times = Object.entries(topics[0]?.fields ?? {}).map(([field, { time }]) => [field, time]);
    const made = await request<Device>('POST', '/clients', { name: name || topic, publish: [`${topic}/#`] });
    onMade({ ...made, topic, timesBefore: Object.fromEntries(times) });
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
    exchangeText('GET', '/tls/ca.crt', { abort }).then(({ value }) => value),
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
  const { topic, timesBefore } = device;
  const fields = useLiveValues([topic]).get(topic) ?? [];
  // Values that were there before do not show that this device works.
  const [field] = [...fields].find(([name, { time }]) => time !== timesBefore?.[name]) ?? [];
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
