import { ArchiveRestore } from 'lucide-preact';
import { mayEdit, request, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Await } from '../../ui/Notice';
import { Table } from '../../ui/Table';

export function DeletedTopics() {
  const loaded = useGet<{ topics: { topic: string; deleted: string; purge: string }[] }>('/topics/deleted');
  return (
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
  );
}
