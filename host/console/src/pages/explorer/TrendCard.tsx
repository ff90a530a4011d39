import { CalendarRange, ChartLine, Download, Layers, StretchHorizontal, X, ZoomOut } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { useLoad } from '../../api/hooks';
import { go, hrefWith, parameter, place, setParameters } from '../../app/router';
import { Button } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { localTime, valueText } from '../../ui/format';
import { Await, Notice } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { SpanFields, useSpanInput } from '../../ui/SpanFields';
import { Segments } from '../../ui/Tabs';
import { Chart } from './Chart';
import { ExportDialog } from './ExportDialog';
import { secondsOf } from './points';
import { isoSpan, RANGES, type Series, type Span, spanShown, toggleIn } from './series';
import { CHART_COLUMNS, readTrace, type Trace } from './traces';

function zoomTo(span: Span): void {
  go(hrefWith({ ...isoSpan(span), range: null }));
}

export function TrendCard({ series }: { series: Series[] }) {
  const { range, ...span } = spanShown();
  const length = span.to - span.from;
  const asStates = place.value.query.getAll('states');
  const overlaid = parameter('overlay') !== '';
  const [cursor, setCursor] = useState<number>();
  const loaded = useLoad(
    JSON.stringify([series, asStates, range || span]),
    async (abort) => {
      const now = spanShown();
      return {
        span: now,
        traces: await Promise.all(series.map((it) => readTrace(it, now, asStates.includes(it.id), abort))),
      };
    },
    { every: range ? Math.max(1000, length / CHART_COLUMNS / 2) : undefined, keep: true },
  );

  const actions = (
    <>
      <Segments label="Time range" name="range" options={RANGES} chosen={range} clears={['from', 'to']} />
      <DialogButton
        icon={CalendarRange}
        label="Choose times"
        dialog={(close) => <SpanDialog span={span} close={close} />}
      />
      <Button
        icon={ZoomOut}
        label="Zoom out"
        onClick={() =>
          zoomTo({ from: span.from - length / 2, to: Math.max(span.to, Math.min(Date.now(), span.to + length / 2)) })
        }
      />
      <Button
        icon={Layers}
        label="Lines on one scale"
        pressed={overlaid}
        onClick={() => setParameters({ overlay: overlaid ? null : 'on' })}
      />
      <DialogButton
        icon={Download}
        label="Export"
        dialog={(close) => <ExportDialog series={series} span={span} close={close} />}
      />
    </>
  );
  const lead = cursor
    ? localTime(cursor * 1000)
    : range
      ? 'Live. Drag across a chart to zoom.'
      : `${localTime(span.from)} to ${localTime(span.to)}`;
  return (
    <Card title="Trend" lead={lead} actions={actions}>
      <Await loaded={loaded}>
        {({ traces, span: drawn }) => (
          <div class="lanes">
            {[...new Set(traces.flatMap(({ warnings }) => warnings))].map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
            {lanesOf(traces, overlaid).map((lane, index, lanes) => (
              <div key={lane.map((trace) => trace.kind + trace.series.id + trace.series.colour).join()}>
                {lane.map((trace) => (
                  <Legend
                    key={trace.series.id}
                    trace={trace}
                    cursor={cursor}
                    forcedStates={asStates.includes(trace.series.id)}
                  />
                ))}
                <Chart
                  traces={lane}
                  span={drawn}
                  tall={lanes.length === 1 || lane.length > 1}
                  showTimes={index === lanes.length - 1}
                  onCursor={setCursor}
                  onZoom={zoomTo}
                />
              </div>
            ))}
          </div>
        )}
      </Await>
    </Card>
  );
}

function lanesOf(traces: Trace[], overlaid: boolean): Trace[][] {
  const shared = overlaid ? traces.filter((trace) => trace.kind === 'line') : [];
  return [shared, ...traces.filter((trace) => !shared.includes(trace as never)).map((trace) => [trace])].filter(
    (lane) => lane.length,
  );
}

function Legend({
  trace,
  cursor = Number.POSITIVE_INFINITY,
  forcedStates,
}: {
  trace: Trace;
  cursor?: number;
  forcedStates: boolean;
}) {
  const { id, topic, field, colour } = trace.series;
  const samples = trace.kind === 'line' ? trace.points : trace.kind === 'states' ? trace.runs : [];
  const shown = samples.findLast(({ time }) => secondsOf(time) <= cursor);
  return (
    <div class="legend">
      <span class="swatch" style={{ background: `var(${colour})` }} />
      <strong>{field}</strong>
      <a class="muted" href={hrefWith({ topic })}>
        {topic}
      </a>
      {trace.kind === 'failed' ? (
        <span class="reading error-text">{trace.reason}</span>
      ) : (
        <span class="reading">
          {samples.length === 0 ? 'No samples in this range' : valueText(shown?.value ?? '–')}
        </span>
      )}
      {(trace.kind === 'line' || forcedStates) && (
        <Button
          quiet
          icon={forcedStates ? ChartLine : StretchHorizontal}
          label={`Show ${field} as ${forcedStates ? 'a line' : 'states'}`}
          onClick={() => toggleIn('states', id)}
        />
      )}
      <Button quiet icon={X} label={`Remove ${field}`} onClick={() => toggleIn('series', id)} />
    </div>
  );
}

function SpanDialog({ span, close }: { span: Span; close: () => void }) {
  const input = useSpanInput(span);
  return (
    <DialogForm
      title="Choose times"
      verb="Show"
      close={close}
      submit={async () => go(hrefWith({ ...input.read(), range: null }))}
    >
      <SpanFields input={input} />
    </DialogForm>
  );
}
