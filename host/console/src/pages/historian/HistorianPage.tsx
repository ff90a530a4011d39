import { PlugZap } from 'lucide-preact';
import { isAdministrator, mayEdit, request } from '../../api/client';

import { type JsonObject, toJson } from '../../api/json';
import { type Status, status } from '../../api/status';
import { objectIn, type Setting, sameName, textIn } from '../../forms/settings';

import { ActionButton } from '../../ui/Button';
import { ConfirmButton } from '../../ui/Dialog';
import { bytes, count, plural } from '../../ui/format';
import { Await, Notice } from '../../ui/Notice';
import { Card, Page, Stat } from '../../ui/Page';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { DiskCard } from '../overview/DiskCard';
import { type Section, SettingsForm } from '../settings/SettingsForm';
import { DeletedTopics } from './DeletedTopics';

const RETENTION: Section = {
  key: 'Historian',
  title: 'How long samples are kept',
  lead: 'For ever, unless an entry says otherwise. The nearest branch above a topic decides. You are shown what would go before anything does.',
  pick: (all) => all.filter(({ key }) => key === 'Retention'),
};

function isDatabase(historian: JsonObject): boolean {
  return sameName(textIn(historian, 'Type'), 'TimescaleDB');
}

const STORAGE: Section = {
  key: 'Historian',
  title: 'Where history is kept',
  lead: 'A switch is checked first, and one that fails changes nothing. The old history is copied across while data keeps coming in.',
  pick: (all, values) =>
    all.flatMap((setting): Setting[] => {
      if (setting.key === 'Type') return [{ ...setting, type: 'choice', options: ['Embedded', 'TimescaleDB'] }];

      return setting.key !== 'Retention' && isDatabase(values) !== (setting.key === 'Path') ? [setting] : [];
    }),
};

export function HistorianPage() {
  const tabs = {
    status: 'Status',
    ...(isAdministrator() && { retention: 'Retention', storage: 'Storage' }),
    deleted: 'Deleted topics',
  };
  const tab = chosenOf('tab', tabs);
  const error = status.value?.historian.error;
  return (
    <Page title="Historian" lead="Every sample that the hub has acknowledged.">
      {error && <Notice tone="bad">{error}</Notice>}
      <Copying />
      <Tabs tabs={tabs} />
      {tab === 'status' && <Await loaded={{ data: status.value }}>{(now) => <Stored now={now} />}</Await>}
      {tab === 'retention' && <SettingsForm sections={[RETENTION]} />}
      {tab === 'storage' && (
        <SettingsForm
          sections={[STORAGE]}
          tools={(patch, draft) =>
            isDatabase(objectIn(draft, 'Historian')) && <CheckButton key={toJson(patch)} patch={patch} />
          }
        />
      )}
      {tab === 'deleted' && (
        <Card>
          <DeletedTopics />
        </Card>
      )}
    </Page>
  );
}

function Copying() {
  const copy = status.value?.historian.copy;
  if (!copy || copy.state === 'Done') return null;
  if (copy.state === 'Failed') return <Notice tone="bad">The switch failed, and nothing changed. {copy.error}</Notice>;
  const skip = copy.error && isAdministrator() && (
    <ConfirmButton
      danger
      title="Switch without the rest of the old history?"
      verb="Switch"
      consequence="The new store will lack what has not been copied. Do this only if the old one is gone for good."
      action={() => request('POST', '/historian/copy/skip')}
    >
      Go on without it
    </ConfirmButton>
  );
  return (
    <Notice tone={copy.error ? 'warn' : 'idle'} action={skip}>
      Copying the old history across. {copy.error}
      <progress aria-label="Share copied" max={copy.total} value={copy.done} />
    </Notice>
  );
}

function Stored({ now: { historian, host } }: { now: Status }) {
  const { sealedSamples, headSamples, files, fileBytes, database, server } = historian;
  const seal = mayEdit() && (
    <ActionButton done="Sealed." action={() => request('POST', '/historian/seal')}>
      Seal now
    </ActionButton>
  );
  return (
    <>
      <Card title={database ? 'Database' : 'Embedded store'} lead={database ?? undefined} actions={seal}>
        <dl class="stats">
          <Stat
            label="Samples"
            value={count(sealedSamples + headSamples)}
            note={`${count(headSamples)} in the journal, not yet sealed`}
          />
          <Stat label="Series" value={count(host.counts.series)} note="Each a field of a topic" />
          {database ? (
            <>
              <Stat label="PostgreSQL" value={server?.postgreSql ?? '–'} />
              <Stat
                label="TimescaleDB"
                value={server?.timescaleDb ?? '–'}
                note={server && !server.timescaleDb && 'Not installed, so nothing is compressed'}
              />
            </>
          ) : (
            <>
              <Stat label="Size" value={bytes(fileBytes)} note={files > 0 && `In ${plural(files, 'Parquet file')}`} />
              <Stat
                label="Bytes a sample"
                value={sealedSamples ? (fileBytes / sealedSamples).toFixed(2) : '–'}
                note="With summaries, and nothing rounded"
              />
            </>
          )}
        </dl>
      </Card>
      <DiskCard disk={host.disk} />
    </>
  );
}

function CheckButton({ patch }: { patch: JsonObject }) {
  const check = async () => {
    const { ok, error } = await request<{ ok: boolean; error: string }>('POST', '/historian/check', patch);
    if (!ok) throw new Error(error);
  };
  return (
    <ActionButton icon={PlugZap} done="It can be used." action={check}>
      Check connection
    </ActionButton>
  );
}
