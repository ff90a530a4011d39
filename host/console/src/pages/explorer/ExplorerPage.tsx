import './explorer.css';
import { ArchiveRestore, ChartLine, Upload } from 'lucide-preact';
import { isConfined, mayEdit } from '../../api/client';
import { parameter } from '../../app/router';
import { DialogButton, DoneDialog } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { Card, Page } from '../../ui/Page';
import { DeletedTopics } from '../historian/DeletedTopics';
import { ImportDialog } from './ImportDialog';
import { trendedSeries } from './series';
import { TopicCard } from './TopicCard';
import { TopicTree } from './TopicTree';
import { TrendCard } from './TrendCard';

export function ExplorerPage() {
  const topic = parameter('topic');
  const series = trendedSeries();
  return (
    <Page
      title="Explorer"
      wide
      actions={
        mayEdit() &&
        (isConfined() ? (
          // The Historian page, where others restore a topic, is out of their reach.
          <DialogButton
            icon={ArchiveRestore}
            dialog={(close) => (
              <DoneDialog title="Deleted topics" close={close}>
                <DeletedTopics />
              </DoneDialog>
            )}
          >
            Deleted topics
          </DialogButton>
        ) : (
          <DialogButton icon={Upload} dialog={(close) => <ImportDialog close={close} />}>
            Import CSV
          </DialogButton>
        ))
      }
    >
      <div class="explorer">
        <TopicTree selected={topic} />
        <div class="stack">
          {topic && <TopicCard key={topic} topic={topic} />}
          {series.length > 0 && <TrendCard series={series} />}
          {!topic && series.length === 0 && (
            <Card>
              <Empty icon={ChartLine} title="Choose a topic">
                <p>
                  Its current values appear here. Tick a field to see its trend, and fields of other topics to compare.
                </p>
              </Empty>
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}
