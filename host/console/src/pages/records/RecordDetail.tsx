import { Pause, Play, Trash2 } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { exchange, mayEdit, Problem, type Version, withQuery } from '../../api/client';
import { useVersioned } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import { type SourceStatus, sourceRate, status } from '../../api/status';
import { go, href } from '../../app/router';
import { CONDITION_TONES, ConditionBadge } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { count, rate, words } from '../../ui/format';
import { Await, Notice } from '../../ui/Notice';
import { Card, Page, Stat } from '../../ui/Page';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { EventTable } from '../events/EventTable';
import { Backfills } from './Backfills';
import { DeadLetters } from './DeadLetters';
import { Delivery } from './Delivery';
import { DEFINITIONS, fromReply, type Kind, recordPath } from './kinds';
import { RecordEditor } from './RecordEditor';

const TABS: Record<Kind['path'], Record<string, string>> = {
  sources: { status: 'Status', settings: 'Settings', log: 'Log' },
  destinations: {
    status: 'Status',
    settings: 'Settings',
    'dead-letters': 'Dead letters',
    backfill: 'Backfill',
    log: 'Log',
  },
  brokers: { settings: 'Settings' },
};

export function RecordDetail({ kind, id }: { kind: Kind; id: string }) {
  const path = recordPath(kind, id);
  const loaded = useVersioned<JsonObject>(path);
  const saved = loaded.data && fromReply(kind, loaded.data.value);
  const version = loaded.data?.version;
  const source = kind.path === 'sources' ? status.value?.sources.find((it) => it.id === id) : undefined;
  const destination = kind.path === 'destinations' ? status.value?.destinations.find((it) => it.id === id) : undefined;
  const running = source ?? destination;
  const name = saved?.name || running?.name || id;
  const tab = chosenOf('tab', TABS[kind.path]);

  const actions = mayEdit() && (saved || running) && (
    <>
      {saved && kind !== DEFINITIONS && (
        <ActionButton
          icon={saved.enabled ? Pause : Play}
          action={() => exchange<JsonObject>('PUT', path, { body: { enabled: !saved.enabled } }).then(loaded.put)}
        >
          {saved.enabled ? 'Stop' : 'Start'}
        </ActionButton>
      )}
      <DialogButton
        danger
        icon={Trash2}
        dialog={(close) => <DeleteDialog kind={kind} id={id} name={name} version={version} close={close} />}
      >
        Delete
      </DialogButton>
    </>
  );
  const lead = running && (
    <div class="row">
      <span role="status">
        <ConditionBadge condition={running.status} />
      </span>
      {running.type} · {id}
    </div>
  );
  return (
    <Page title={name} lead={lead} actions={actions} parent={{ title: kind.title, href: href(`/${kind.path}`) }}>
      {running?.error && (
        <Notice tone={CONDITION_TONES[running.status] === 'bad' ? 'bad' : 'warn'}>{running.error}</Notice>
      )}
      {running?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {kind !== DEFINITIONS && <Tabs tabs={TABS[kind.path]} />}
      {tab === 'status' && !running && <Await loaded={{ problem: loaded.problem }}>{() => null}</Await>}
      {tab === 'status' && source && <Intake source={source} />}
      {tab === 'status' && destination && <Delivery destination={destination} config={saved?.config} />}
      {tab === 'settings' && (
        <Await loaded={{ ...loaded, data: saved }}>
          {(record) => <RecordEditor kind={kind} saved={record} version={version} onSaved={loaded.put} />}
        </Await>
      )}
      {tab === 'dead-letters' && <DeadLetters id={id} total={destination?.deadLetters ?? 0} />}
      {tab === 'backfill' && destination && <Backfills destination={destination} />}
      {tab === 'log' && (
        <Card>
          <EventTable subject={id} />
        </Card>
      )}
    </Page>
  );
}

function Intake({ source }: { source: SourceStatus }) {
  return (
    <Card title="Since the hub started">
      <dl class="stats">
        <Stat label="Messages now" value={rate(sourceRate(source.id))} />
        <Stat label="Received" value={count(source.received)} />
        {Object.entries(source.counters).map(([counter, amount]) => (
          <Stat key={counter} label={words(counter)} value={count(amount)} />
        ))}
      </dl>
    </Card>
  );
}

interface DeleteProps {
  kind: Kind;
  id: string;
  name: string;
  version: Version;
  close: () => void;
}

/** The hub refuses to lose a backlog unasked. Its reason is then the second question. */
function DeleteDialog({ kind, id, name, version, close }: DeleteProps) {
  const [loss, setLoss] = useState<string>();
  const submit = async () => {
    try {
      await exchange('DELETE', withQuery(recordPath(kind, id), { discard: loss ? true : null }), { version });
      go(href(`/${kind.path}`));
    } catch (error) {
      if (!(error instanceof Problem && error.offersToDiscard)) throw error;
      setLoss(error.message);
    }
  };
  return (
    <DialogForm
      title={`Delete ${name}?`}
      verb={loss ? 'Discard them and delete' : 'Delete'}
      danger
      staysOpen
      close={close}
      submit={submit}
    >
      {loss ? <Notice tone="warn">{loss}</Notice> : <p>Its settings are deleted. History is not touched.</p>}
    </DialogForm>
  );
}
