import { ScrollText } from 'lucide-preact';
import { route } from '../../api/client';
import { status } from '../../api/status';
import { Badge, Time } from '../../ui/Badge';
import { Empty } from '../../ui/Empty';
import { count, words } from '../../ui/format';
import { Paged, Table } from '../../ui/Table';

interface HubEvent {
  id: number | bigint;
  time: string;
  kind: string;
  severity: string;
  subject: string;
  message: string;
  occurrences: number;
}

export function EventTable({ subject, kind }: { subject?: string; kind?: string }) {
  return (
    <Paged<{ events: HubEvent[] }> path="/events" query={{ subject, kind }} cursor="before">
      {({ events }) => (
        <Table
          label="Events"
          rows={events}
          keyOf={({ id }) => id}
          empty={<Empty icon={ScrollText} title="Nothing of this kind has happened yet" />}
          columns={[
            { title: 'Time', cell: ({ time }) => <Time at={time} /> },
            kind !== 'audit' && { title: 'Level', cell: (event) => <Level event={event} /> },
            subject === undefined && { title: 'About', cell: (event) => <Subject id={event.subject} /> },
            {
              title: 'What happened',
              kind: 'prose',
              cell: ({ message, occurrences }) => (
                <>
                  {message} {occurrences > 1 && <span class="muted">({count(occurrences)} times)</span>}
                </>
              ),
            },
          ]}
        />
      )}
    </Paged>
  );
}

function Level({ event: { severity, kind } }: { event: HubEvent }) {
  if (severity === 'info') return <span class="muted">{kind === 'audit' ? 'Change' : 'Info'}</span>;
  return <Badge tone={severity === 'error' ? 'bad' : 'warn'}>{words(severity)}</Badge>;
}

function Subject({ id }: { id: string }) {
  for (const page of ['sources', 'destinations'] as const) {
    const record = status.value?.[page].find((it) => it.id === id);
    if (record) return <a href={route`#/${page}/${id}?tab=log`}>{record.name || id}</a>;
  }
  return <>{id.length > 40 ? `${id.slice(0, 40)}…` : id}</>;
}
