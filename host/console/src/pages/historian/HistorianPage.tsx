import { ArchiveRestore, PlugZap } from 'lucide-preact';
import { isAdministrator, mayEdit, request, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import { type Status, status } from '../../api/status';
import { type Setting, sameName, textIn } from '../../forms/settings';
import { Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { bytes, count, plural } from '../../ui/format';
import { Await, Notice } from '../../ui/Notice';
import { Card, Page, Stat } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { DiskCard } from '../overview/DiskCard';
import { type Section, SettingsForm } from '../settings/SettingsForm';

const RETENTION: Section = {
  key: 'Historian',
  title: 'How long samples are kept',
  lead: 'For ever, unless an entry says otherwise. The nearest branch above a topic decides. You are shown what would go before anything does.',
  pick: (all) => all.filter(({ key }) => key === 'Retention'),
};

const STORAGE: Section = {
  key: 'Historian',
  title: 'Where history is kept',
  lead: 'A switch is checked first, and one that fails changes nothing. The old history is copied across while data keeps coming in.',
  pick: (all, values) =>
    all.flatMap((setting): Setting[] => {
      if (setting.key === 'Type') return [{ ...setting, type: 'choice', options: ['Embedded', 'TimescaleDB'] }];
      const embedded = !sameName(textIn(values, 'Type'), 'TimescaleDB');
      return setting.key !== 'Retention' && embedded === (setting.key === 'Path') ? [setting] : [];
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
      {tab === 'storage' && <SettingsForm sections={[STORAGE]} tools={(patch) => <CheckButton patch={patch} />} />}
      {tab === 'deleted' && <DeletedTopics />}
    </Page>
  );
}

function Copying() {
  const copy = status.value?.historian.copy;
  if (!copy || copy.state === 'Done') return null;
  if (copy.state === 'Failed') return <Notice tone="bad">The switch failed, and nothing changed. {copy.error}</Notice>;
  return (
    <Notice tone={copy.error ? 'warn' : 'idle'}>
      Copying the old history across. {copy.error}
      <progress aria-label="Share copied" max={copy.total} value={copy.done} />
    </Notice>
  );
}

function Stored({ now: { historian, host } }: { now: Status }) {
  const { sealedSamples, headSamples, files, fileBytes } = historian;
  const seal = mayEdit() && (
    <ActionButton done="Sealed." action={() => request('POST', '/historian/seal')}>
      Seal now
    </ActionButton>
  );
  return (
    <>
      <Card title={historian.type === 'TimescaleDB' ? 'PostgreSQL or TimescaleDB' : 'Embedded store'} actions={seal}>
        <dl class="stats">
          <Stat
            label="Samples"
            value={count(sealedSamples + headSamples)}
            note={`${count(headSamples)} in the journal, not yet sealed`}
          />
          <Stat label="Series" value={count(host.counts.series)} note="Each a field of a topic" />
          <Stat label="Size" value={bytes(fileBytes)} note={files > 0 && `In ${plural(files, 'Parquet file')}`} />
          <Stat
            label="Bytes a sample"
            value={sealedSamples ? (fileBytes / sealedSamples).toFixed(2) : '–'}
            note="With summaries, and nothing rounded"
          />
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

function DeletedTopics() {
  const loaded = useGet<{ topics: { topic: string; deleted: string; purge: string }[] }>('/topics/deleted');
  return (
    <Card>
      <Await loaded={loaded}>
        {({ topics }) => (
          <Table
            label="Deleted topics"
            rows={topics}
            keyOf={({ topic }) => topic}
            empty={
              <Empty icon={ArchiveRestore} title="No deleted topics">
                <p>A topic that is deleted in the Explorer can be restored here for 7 days.</p>
              </Empty>
            }
            columns={[
              { title: 'Topic', kind: 'prose', cell: ({ topic }) => <strong>{topic}</strong> },
              { title: 'Deleted', cell: ({ deleted }) => <Time at={deleted} /> },
              { title: 'Gone for good', cell: ({ purge }) => <Time at={purge} relative /> },
              mayEdit() && {
                title: 'Actions',
                kind: 'actions',
                cell: ({ topic }) => (
                  <ActionButton
                    icon={ArchiveRestore}
                    action={() => request('POST', withQuery('/topics/restore', { topic }))}
                  >
                    Restore
                  </ActionButton>
                ),
              },
            ]}
          />
        )}
      </Await>
    </Card>
  );
}
