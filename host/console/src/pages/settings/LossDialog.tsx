import { DialogForm } from '../../ui/Dialog';
import { count, localTime, plural } from '../../ui/format';
import { Table } from '../../ui/Table';

export interface RetentionLoss {
  samples: number;
  topics: number;
  largest: { topic: string; samples: number; from: string; to: string }[];
}

export function LossDialog({
  loss,
  confirm,
  close,
}: {
  loss: RetentionLoss;
  confirm: () => Promise<void>;
  close: () => void;
}) {
  const day = (time: string) => localTime(time).slice(0, 10);
  return (
    <DialogForm
      title={`Delete ${plural(loss.samples, 'sample')} for good?`}
      verb="Delete them and save"
      danger
      close={close}
      submit={confirm}
    >
      <p>
        This retention takes samples from {plural(loss.topics, 'topic')}. Their summaries stay, so trends still show.
      </p>
      <Table
        label="Topics that lose most"
        rows={loss.largest.slice(0, 10)}
        keyOf={({ topic }) => topic}
        columns={[
          { title: 'Topic', kind: 'prose', cell: ({ topic }) => topic },
          { title: 'Samples', kind: 'number', cell: ({ samples }) => count(samples) },
          { title: 'Span', cell: ({ from, to }) => `${day(from)} to ${day(to)}` },
        ]}
      />
    </DialogForm>
  );
}
