import { Archive, Boxes, Inbox, Trash2 } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { isAdministrator, isConfined, mayEdit, request, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import { type Fields, type Payload, type TopicValues, useLiveValues } from '../../api/values';
import { href, parameter, setParameters } from '../../app/router';
import { Quality, Time } from '../../ui/Badge';
import { LinkButton } from '../../ui/Button';
import { CodeBlock, Excerpt } from '../../ui/CodeBlock';
import { ConfirmButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { SearchBox } from '../../ui/Field';
import { bytes, count, valueText } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { chosenOf, Segments } from '../../ui/Tabs';
import { MAX_SERIES, toggleIn, trendedSeries } from './series';

const VIEWS = { values: 'Values', payload: 'Payload' };
const FIELDS_SHOWN = 100;

export function TopicCard({ topic }: { topic: string }) {
  const [found, setFound] = useState(false);
  const first = useGet<TopicValues>(withQuery('/topics', { filter: topic, limit: 1 }), {
    every: found ? undefined : 1000,
  });
  const stored = first.data?.topics.find((entry) => entry.topic === topic);
  if (first.data && found !== (stored !== undefined)) setFound(!found);
  const live = useLiveValues(stored ? [topic] : []).get(topic);
  const view = chosenOf('view', VIEWS);
  const siblings = topic.includes('/') ? topic.replace(/[^/]*$/, '+') : topic;
  const remove = async () => {
    await request('DELETE', withQuery('/topics', { topic }));
    setParameters({ topic: null, series: trendedSeries().flatMap((it) => (it.topic === topic ? [] : [it.id])) });
  };

  const actions = (
    <>
      <Segments label="View" name="view" options={VIEWS} chosen={view} />
      {mayEdit() && !isConfined() && (
        <LinkButton
          icon={Boxes}
          label="Make a type from topics like this"
          href={href('/model', { tab: 'propose', filter: siblings })}
        />
      )}
      {isAdministrator() && (
        <LinkButton icon={Archive} label="Retention" href={href('/historian', { tab: 'retention' })} />
      )}
      {mayEdit() && (
        <ConfirmButton
          icon={Trash2}
          label="Delete topic"
          title={`Delete ${topic}?`}
          verb="Delete"
          consequence={`For 7 days it can be restored under ${isConfined() ? 'Deleted topics' : 'Historian'}. After that its history is gone. A new reading brings the topic back, so stop the device first.`}
          action={remove}
        />
      )}
    </>
  );
  return (
    <Card title={topic} actions={stored && actions}>
      <Await loaded={first}>
        {() =>
          !stored ? (
            <Empty icon={Inbox} title="Waiting for its first value">
              <p>Nothing is stored on this topic yet. A value shows here as soon as it arrives.</p>
            </Empty>
          ) : parameter('view') === 'payload' ? (
            <LatestPayload topic={topic} />
          ) : (
            <Values topic={topic} fields={new Map([...Object.entries(stored.fields), ...(live ?? [])])} />
          )
        }
      </Await>
    </Card>
  );
}

function Values({ topic, fields }: { topic: string; fields: Fields }) {
  const [search, setSearch] = useState('');
  const trended = trendedSeries().map(({ id }) => id);
  const matches = [...fields].filter(([field]) => field.toLowerCase().includes(search.toLowerCase()));
  return (
    <>
      {fields.size > 12 && <SearchBox label="Search fields" value={search} onChange={setSearch} />}
      <Table
        label="Current values"
        rows={matches.slice(0, FIELDS_SHOWN)}
        keyOf={([field]) => field}
        columns={[
          {
            title: 'Trend',
            cell: ([field]) => {
              const id = `${topic}#${field}`;
              const shown = trended.includes(id);
              return (
                <label class="tick">
                  <input
                    type="checkbox"
                    checked={shown}
                    disabled={!shown && trended.length >= MAX_SERIES}
                    onChange={() => toggleIn('series', id)}
                  />
                  {field}
                </label>
              );
            },
          },
          { title: 'Value', kind: 'prose', cell: ([, { value }]) => <Excerpt text={valueText(value)} /> },
          { title: 'Quality', cell: ([, { quality }]) => <Quality code={quality} /> },
          { title: 'Time', cell: ([, { time }]) => <Time at={time} /> },
        ]}
      />
      {matches.length > FIELDS_SHOWN && (
        <p class="muted">And {count(matches.length - FIELDS_SHOWN)} more. Search to find them.</p>
      )}
    </>
  );
}

function LatestPayload({ topic }: { topic: string }) {
  const latest = useGet<Payload & { origin: string }>(withQuery('/topics/payload', { topic }), { every: 2000 });
  if (latest.problem?.status === 404) return <p class="muted">{latest.problem.message}</p>;
  return (
    <Await loaded={latest}>
      {({ time, origin, payload, encoding, payloadBytes }) => (
        <>
          <p class="muted">
            {bytes(payloadBytes)} from {origin} at <Time at={time} />
            {encoding === 'base64' && ', shown in Base64'}
          </p>
          <CodeBlock label="payload" text={payload} />
        </>
      )}
    </Await>
  );
}
