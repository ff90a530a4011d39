import { History } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { mayEdit, request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import type { DestinationStatus } from '../../api/status';
import { Badge, Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { SelectField } from '../../ui/Field';
import { count, localTime } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { SpanFields, useSpanInput } from '../../ui/SpanFields';
import { Table } from '../../ui/Table';

interface Job {
  jobId: string;
  subscriptionName: string;
  from: string;
  to: string;
  status: 'Running' | 'Completed' | 'Cancelled';
  rowsEnqueued: number;
  /** From 0 to 1. */
  progress: number;
  startedUtc: string;
  error?: string | null;
}

const DAY_MILLIS = 86_400_000;

export function Backfills({ destination }: { destination: DestinationStatus }) {
  const path = route`/destinations/${destination.id}/backfills`;
  const jobs = useGet<{ backfills: Job[] }>(path, { every: 1000 });
  const start = mayEdit() && (
    <DialogButton primary icon={History} dialog={(close) => <StartDialog destination={destination} close={close} />}>
      Start a backfill
    </DialogButton>
  );
  return (
    <Card title="Backfills" lead="A backfill sends a span of history again, beside the live rows." actions={start}>
      <Await loaded={jobs}>
        {({ backfills }) => (
          <Table
            label="Backfills"
            rows={backfills}
            keyOf={({ jobId }) => jobId}
            empty={
              <Empty icon={History} title="No backfill has run">
                <p>Start one to send what was stored, or imported, before this destination existed.</p>
              </Empty>
            }
            columns={[
              { title: 'Started', cell: ({ startedUtc }) => <Time at={startedUtc} /> },
              { title: 'Subscription', cell: ({ subscriptionName }) => subscriptionName },
              { title: 'Span', cell: ({ from, to }) => `${localTime(from)} to ${localTime(to)}` },
              { title: 'Rows', kind: 'number', cell: ({ rowsEnqueued }) => count(rowsEnqueued) },
              { title: 'Progress', kind: 'prose', cell: (job) => <Progress job={job} /> },
              mayEdit() && {
                title: 'Actions',
                kind: 'actions',
                cell: ({ jobId, status }) =>
                  status === 'Running' && (
                    <ActionButton action={() => request('POST', `${path}/${jobId}/cancel`)}>Cancel</ActionButton>
                  ),
              },
            ]}
          />
        )}
      </Await>
    </Card>
  );
}

function Progress({ job: { status, progress, error } }: { job: Job }) {
  if (status !== 'Running') return <Badge tone={status === 'Completed' ? 'good' : 'idle'}>{status}</Badge>;
  return (
    <>
      <progress aria-label="Share sent" value={progress} />
      {error && <div class="error-text">{error}</div>}
    </>
  );
}

function StartDialog({ destination, close }: { destination: DestinationStatus; close: () => void }) {
  const options = destination.subscriptions.filter(({ orphaned }) => !orphaned).map(({ name }) => ({ value: name }));
  const [subscriptionName, setName] = useState(options[0]?.value ?? '');
  const span = useSpanInput({ from: Date.now() - DAY_MILLIS, to: Date.now() });
  const submit = async () =>
    request('POST', route`/destinations/${destination.id}/subscriptions/backfill`, {
      subscriptionName,
      ...span.read(),
    });
  return (
    <DialogForm title="Start a backfill" verb="Start" close={close} submit={submit}>
      <SelectField label="Subscription" value={subscriptionName} options={options} onChange={setName} />
      <SpanFields input={span} />
    </DialogForm>
  );
}
