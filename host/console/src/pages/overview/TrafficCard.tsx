import { useGet } from '../../api/hooks';
import { count, localTime } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card, Stat } from '../../ui/Page';
import { chosenOf, Segments } from '../../ui/Tabs';

type Measure = 'received' | 'refused' | 'missed';
type Counts = Record<Measure, number>;
type Window = Counts & { buckets: (Counts & { time: string })[] };

const SPANS = { hour: '1 h', day: '24 h', week: '7 d' };

export function TrafficCard() {
  const traffic = useGet<Record<keyof typeof SPANS, Window>>('/traffic', { every: 5000 });
  const span = chosenOf('span', SPANS);
  return (
    <Card title="Messages" actions={<Segments label="Span" name="span" options={SPANS} chosen={span} />}>
      <Await loaded={traffic}>
        {({ [span]: window }) => (
          <div class="traffic">
            <Tally window={window} measure="received" label="Received">
              Each on disk before it was acknowledged
            </Tally>
            <Tally window={window} measure="refused" label="Refused">
              {window.refused ? <a href="#/events?tab=rejects">See what, and why</a> : 'Nothing was turned away'}
            </Tally>
            <Tally window={window} measure="missed" label="Missed">
              {window.missed ? 'Skipped for a reader that lagged, and still in history' : 'No reader had to skip any'}
            </Tally>
          </div>
        )}
      </Await>
    </Card>
  );
}

function Tally({
  window,
  measure,
  label,
  children,
}: {
  window: Window;
  measure: Measure;
  label: string;
  children: preact.ComponentChildren;
}) {
  const tallest = Math.max(1, ...window.buckets.map((bucket) => bucket[measure]));
  return (
    <div class={measure === 'received' ? undefined : 'warn'}>
      <dl>
        <Stat label={label} value={count(window[measure])} note={children} />
      </dl>
      <div class="bars" aria-hidden="true">
        {window.buckets.map(({ time, [measure]: amount }) => (
          <span
            key={time}
            title={`${localTime(time)}: ${count(amount)}`}
            data-empty={amount === 0}
            style={{ height: `${(100 * amount) / tallest}%` }}
          />
        ))}
      </div>
    </div>
  );
}
