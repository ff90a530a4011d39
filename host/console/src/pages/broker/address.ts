import type { BrokerStatus, Listener } from '../../api/status';
import { shellWord } from '../../ui/format';

const EVERYWHERE = ['0.0.0.0', '::'];

export function isLocalOnly({ host }: Listener): boolean {
  return host === 'localhost' || host === '::1' || host.startsWith('127.');
}

/** What a device dials to reach this listener. */
export function addressOf(listener: Listener, broker: BrokerStatus): { host: string; port: number } {
  if (isLocalOnly(listener)) return { host: listener.host, port: listener.port };
  const own = EVERYWHERE.includes(listener.host) ? location.hostname.replace(/^\[|\]$/g, '') : listener.host;
  return { host: broker.publicHost ?? own, port: listener.publicPort };
}

export function urlOf(listener: Listener, broker: BrokerStatus): string {
  const { host, port } = addressOf(listener, broker);
  return `${listener.scheme}://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The safest listener that mosquitto_pub can use. */
export function bestListener({ listeners }: BrokerStatus): Listener | undefined {
  return listeners.find(({ scheme }) => scheme === 'mqtts') ?? listeners.find(({ scheme }) => scheme === 'mqtt');
}

interface Publication {
  id: string;
  secret: string;
  topic: string;
  payload: string;
  /** The hub's own authority in PEM, which a TLS client must be told to trust. */
  authority?: string;
}

export function publishCommand(
  listener: Listener,
  broker: BrokerStatus,
  { id, secret, topic, payload, authority }: Publication,
): string {
  const { host, port } = addressOf(listener, broker);
  const saveAuthority =
    listener.encrypted && authority ? `printf '%s\\n' ${shellWord(authority.trim())} > tagwell-ca.crt\n` : '';
  const trust = listener.encrypted ? (authority ? ['--cafile', 'tagwell-ca.crt'] : ['--tls-use-os-certs']) : [];
  const lines = [
    ['mosquitto_pub', '-h', host, '-p', String(port), ...trust, '-q', '1'],
    ['-u', id, '-P', secret],
    ['-t', topic, '-m', payload],
  ];
  return saveAuthority + lines.map((line) => line.map(shellWord).join(' ')).join(' \\\n  ');
}
