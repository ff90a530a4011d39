import { CircleCheck } from 'lucide-preact';
import type { Payload } from '../../api/values';
import { Time } from '../../ui/Badge';
import { PayloadExcerpt } from '../../ui/CodeBlock';
import { Empty } from '../../ui/Empty';
import { Card, Page } from '../../ui/Page';
import { Paged, Table } from '../../ui/Table';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { EventTable } from './EventTable';

const TABS = { all: 'Events', error: 'Errors', rejects: 'Rejects', audit: 'Audit' };

interface Reject extends Payload {
  id: number | bigint;
  topic: string;
  origin: string;
  reason: string;
}

export function EventsPage() {
  const tab = chosenOf('tab', TABS);
  return (
    <Page title="Events" lead="What happened, which messages were refused, and who changed what.">
      <Tabs tabs={TABS} />
      <Card>{tab === 'rejects' ? <Rejects /> : <EventTable key={tab} kind={tab === 'all' ? undefined : tab} />}</Card>
    </Page>
  );
}

function Rejects() {
  return (
    <Paged<{ rejects: Reject[] }> path="/rejects" cursor="before">
      {({ rejects }) => (
        <Table
          label="Rejects"
          rows={rejects}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={CircleCheck} title="No message has been refused">
              <p>One that is shows here, with its payload and the reason.</p>
            </Empty>
          }
          columns={[
            { title: 'Time', cell: ({ time }) => <Time at={time} /> },
            {
              title: 'Topic',
              kind: 'prose',
              cell: ({ topic, origin }) => (
                <>
                  <code>{topic}</code>
                  <div class="help">from {origin}</div>
                </>
              ),
            },
            { title: 'Reason', kind: 'prose', cell: ({ reason }) => reason },
            { title: 'Payload', kind: 'prose', cell: (reject) => <PayloadExcerpt {...reject} /> },
          ]}
        />
      )}
    </Paged>
  );
}
