import { Plus } from 'lucide-preact';
import { mayEdit, route } from '../../api/client';
import { destinationRate, type RecordStatus, rateOf, type Status, sourceRate } from '../../api/status';
import logo from '../../app/logo.svg';
import { CONDITION_TONES, type Tone } from '../../ui/Badge';
import { count, plural, rate, words } from '../../ui/format';
import { Card } from '../../ui/Page';

interface FlowNode {
  link: string;
  name: string;
  detail: string;
  tone: Tone;
  perSecond?: number;
}

export function Flow({ now }: { now: Status }) {
  const { broker, host } = now;
  const devices: FlowNode = {
    link: '#/broker',
    name: 'Built-in broker',
    detail: broker?.listeners.length
      ? `${plural(broker.clients, 'client')} connected`
      : (broker?.verdict ?? 'Starting'),
    tone: broker?.verdict === 'Down' ? 'bad' : broker?.listeners.length ? 'good' : 'idle',
    perSecond: rateOf((status) => status.broker?.counters.messagesReceived),
  };
  const sources = now.sources.map((source) => nodeOf(source, 'sources', sourceRate(source.id), 0));
  const destinations = now.destinations.map((it) => nodeOf(it, 'destinations', destinationRate(it.id), it.backlog));
  return (
    <Card title="Flow" lead="Messages coming in, and rows going out, each second.">
      <div class="flow">
        <Side side="in" label="Sources" nodes={[devices, ...sources]} add={['#/sources?new=true', 'Add a source']} />
        <a class="hub" href="#/explorer">
          <img src={logo} alt="" width={34} height={34} />
          <strong>{rate(rateOf((status) => status.host.counts.samples))}</strong>
          <span class="muted">samples stored</span>
          <span class="muted">{count(host.counts.series)} series</span>
        </a>
        <Side
          side="out"
          label="Destinations"
          nodes={destinations}
          add={['#/destinations?new=true', 'Add a destination']}
        />
      </div>
    </Card>
  );
}

function nodeOf(record: RecordStatus, page: string, perSecond: number | undefined, backlog: number): FlowNode {
  const running = record.status === 'Running';
  // A healthy destination always has a few messages on their way.
  const waiting = backlog > (running ? Math.max(100, perSecond ?? 0) : 0) ? ` · ${count(backlog)} waiting` : '';
  return {
    link: route`#/${page}/${record.id}`,
    name: record.name,
    detail: (running ? record.type : words(record.status)) + waiting,
    tone: CONDITION_TONES[record.status],
    perSecond,
  };
}

function Side({ side, label, nodes, add }: { side: string; label: string; nodes: FlowNode[]; add: [string, string] }) {
  return (
    <ul class={`plain-list side ${side}`} aria-label={label}>
      {nodes.map((node) => (
        <li key={node.link} class={node.tone} data-moving={Boolean(node.perSecond)}>
          <a href={node.link}>
            <span class="dot" />
            <span>
              <strong>{node.name}</strong>
              <span class="muted">{node.detail}</span>
            </span>
          </a>
          <span class="wire">{rate(node.perSecond)}</span>
        </li>
      ))}
      {mayEdit() && (
        <li class="add">
          <a href={add[0]}>
            <Plus size={15} /> {add[1]}
          </a>
          <span class="wire" />
        </li>
      )}
    </ul>
  );
}
