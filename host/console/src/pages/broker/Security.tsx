import { isAdministrator } from '../../api/client';
import { useGet } from '../../api/hooks';
import type { BrokerStatus } from '../../api/status';
import type { Tone } from '../../ui/Badge';
import { ago, count, plural } from '../../ui/format';
import { Card } from '../../ui/Page';
import { isLocalOnly } from './address';

const CROWDED = 0.8;

export function Security({ broker }: { broker: BrokerStatus }) {
  const { listeners, certificateExpires, clients, maxClients, signIns } = broker;
  const settings = useGet<{ Broker: { Anonymous: { Publish: string[]; Subscribe: string[] } } }>(
    isAdministrator() ? '/settings' : null,
  );
  const anonymous = settings.data && [
    ...settings.data.Broker.Anonymous.Publish,
    ...settings.data.Broker.Anonymous.Subscribe,
  ];
  const exposed = listeners.some((listener) => !listener.encrypted && !isLocalOnly(listener));
  const held = signIns.throttledAddresses.length;
  return (
    <Card title="Security">
      <ul class="plain-list stack">
        <Safeguard tone={certificateExpires ? 'good' : 'warn'} name="Encryption">
          {certificateExpires ? `TLS is on. The certificate expires ${ago(certificateExpires)}.` : 'TLS is off. '}
          {!certificateExpires && isAdministrator() && (
            <a href="#/broker?tab=tls">Turn it on to let devices in from the network.</a>
          )}
        </Safeguard>
        <Safeguard tone={exposed ? 'warn' : 'good'} name="Plain listeners">
          {exposed
            ? 'Open to the network: passwords and values cross it in the clear.'
            : 'None can be reached from the network.'}
        </Safeguard>
        {anonymous && (
          <Safeguard tone={anonymous.length ? 'warn' : 'good'} name="Credentials">
            {anonymous.length
              ? `Clients without any may use ${[...new Set(anonymous)].join(', ')}.`
              : 'Every client needs them, and is held to its own topics.'}
          </Safeguard>
        )}
        <Safeguard tone={held ? 'warn' : 'good'} name="Sign-ins">
          {count(signIns.failed)} failed since the start
          {held ? `, and ${plural(held, 'address is', 'addresses are')} held back.` : '.'}
        </Safeguard>
        <Safeguard tone={clients > CROWDED * maxClients ? 'warn' : 'good'} name="Connections">
          {count(clients)} of {count(maxClients)}.
        </Safeguard>
      </ul>
    </Card>
  );
}

function Safeguard({ tone, name, children }: { tone: Tone; name: string; children: preact.ComponentChildren }) {
  return (
    <li class={`safeguard ${tone}`}>
      <span class="dot" />
      <strong>{name}</strong>
      <span>{children}</span>
    </li>
  );
}
