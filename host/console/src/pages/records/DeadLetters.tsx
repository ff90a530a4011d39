import { MailCheck, RotateCcw, Trash2 } from 'lucide-preact';
import { mayEdit, request, route } from '../../api/client';
import type { Json } from '../../api/json';
import { Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { Excerpt } from '../../ui/CodeBlock';
import { ConfirmButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { plural, valueText } from '../../ui/format';
import { Card } from '../../ui/Page';
import { Paged, Table } from '../../ui/Table';

interface DeadLetter {
  id: string | number | bigint;
  subscription: string;
  time: string;
  reason: string;
  row: Json;
  encoding: 'json' | 'text' | 'base64';
}

export function DeadLetters({ id, total }: { id: string; total: number }) {
  const path = route`/destinations/${id}/dead-letters`;
  const consequence = 'What is discarded is never sent. Its samples stay in history.';
  const actions = mayEdit() && total > 0 && (
    <>
      <ActionButton icon={RotateCcw} action={() => request('POST', `${path}/replay`, {})}>
        Send all again
      </ActionButton>
      <ConfirmButton
        danger
        title={`Discard ${plural(total, 'dead letter')}?`}
        verb="Discard"
        consequence={consequence}
        action={() => request('POST', `${path}/discard`, {})}
      >
        Discard all
      </ConfirmButton>
    </>
  );
  return (
    <Card
      title="Dead letters"
      lead="Rows that this destination can never take as they are. Mend the cause, then send them again."
      actions={actions}
    >
      <Paged<{ deadLetters: DeadLetter[] }> path={path} cursor="after">
        {({ deadLetters }) => (
          <Table
            label="Dead letters"
            rows={deadLetters}
            keyOf={(letter) => letter.id}
            empty={<Empty icon={MailCheck} title="No row has been refused" />}
            columns={[
              { title: 'Time', cell: ({ time }) => <Time at={time} /> },
              { title: 'Subscription', cell: ({ subscription }) => subscription },
              { title: 'Reason', kind: 'prose', cell: ({ reason }) => reason },
              {
                title: 'Row',
                kind: 'prose',
                cell: ({ row, encoding }) => (
                  <>
                    {encoding === 'base64' && <div class="muted">In Base64</div>}
                    <Excerpt text={valueText(row)} />
                  </>
                ),
              },
              mayEdit() && {
                title: 'Actions',
                kind: 'actions',
                cell: (letter) => (
                  <>
                    <ActionButton
                      quiet
                      icon={RotateCcw}
                      label="Send again"
                      action={() => request('POST', `${path}/replay`, { ids: [letter.id] })}
                    />
                    <ConfirmButton
                      quiet
                      icon={Trash2}
                      label="Discard"
                      title="Discard this row?"
                      verb="Discard"
                      consequence={consequence}
                      action={() => request('POST', `${path}/discard`, { ids: [letter.id] })}
                    />
                  </>
                ),
              },
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
