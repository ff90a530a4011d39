import { isAdministrator } from '../../api/client';
import { type BrokerStatus, status } from '../../api/status';
import { Badge, type Tone } from '../../ui/Badge';
import { Await, Notice } from '../../ui/Notice';
import { Page } from '../../ui/Page';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { type Section, SettingsForm } from '../settings/SettingsForm';
import { ApiClients } from './ApiClients';
import { Certificate } from './Certificate';
import { ConnectDevice } from './ConnectDevice';
import { Connections } from './Connections';
import { Security } from './Security';
import { TestClient } from './TestClient';
import { Workspaces } from './Workspaces';

const TONES: Record<BrokerStatus['verdict'], Tone> = {
  Healthy: 'good',
  'Running, not encrypted': 'warn',
  Off: 'idle',
  Down: 'bad',
};
const OF_CLIENTS = ['Limits', 'Anonymous', 'RetainLatest', 'LiveMirrorQos'];
const TLS: Section[] = [
  {
    key: 'Tls',
    title: 'Settings',
    lead: 'Turning it on opens MQTT over TLS and HTTPS to the network. With no files, the hub makes its own certificate.',
  },
];
const SETTINGS: Section[] = [
  { key: 'Broker', title: 'Listeners', pick: (all) => all.filter(({ key }) => !OF_CLIENTS.includes(key)) },
  { key: 'Broker', title: 'Clients', pick: (all) => all.filter(({ key }) => OF_CLIENTS.includes(key)) },
];

export function BrokerPage() {
  const broker = status.value?.broker ?? undefined;
  const tabs = {
    connect: 'Connect a device',
    clients: 'Clients',
    test: 'Test client',
    ...(isAdministrator() && { access: 'API clients', tls: 'TLS', settings: 'Settings' }),
  };
  const tab = chosenOf('tab', tabs);
  const lead = broker && (
    <div class="row">
      <Badge tone={TONES[broker.verdict]}>{broker.verdict}</Badge> {broker.summary}
    </div>
  );
  return (
    <Page title="Broker" lead={lead}>
      {broker?.warning && <Notice tone="warn">{broker.warning}</Notice>}
      <Tabs tabs={tabs} />
      {tab === 'connect' && (
        <Await loaded={{ data: broker }}>
          {(now) => (
            <>
              <ConnectDevice broker={now} />
              <Security broker={now} />
            </>
          )}
        </Await>
      )}
      {tab === 'clients' && <Connections broker={broker} />}
      {tab === 'test' && <TestClient />}
      {tab === 'access' && (
        <>
          <ApiClients />
          <Workspaces />
        </>
      )}
      {tab === 'tls' && (
        <>
          <Certificate />
          <SettingsForm sections={TLS} />
        </>
      )}
      {tab === 'settings' && <SettingsForm sections={SETTINGS} />}
    </Page>
  );
}
