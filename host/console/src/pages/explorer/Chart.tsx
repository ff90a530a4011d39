import 'uplot/dist/uPlot.min.css';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { dark } from '../../app/theme';
import { drawBands } from './bands';
import { withGaps } from './points';
import type { Span } from './series';
import { CHART_COLUMNS, type Trace } from './traces';

interface ChartProps {
  /** Lines on one scale, or one series of states. */
  traces: Trace[];
  span: Span;
  tall: boolean;
  showTimes: boolean;
  onCursor: (seconds?: number) => void;
  onZoom: (span: Span) => void;
}

const VALUE_AXIS_PIXELS = 56;
const TIME_AXIS_PIXELS = 44;
/** Makes a gap reach across the times at which only another series has a sample. */
const WIDEN_NULLS = 2;
const FONT = '12px Inter, system-ui, sans-serif';
// For each least step between ticks, in seconds: the label, then what it adds where the year, month, day, hour or minute changes.
const DATE = '\n{YYYY}-{MM}-{DD}';
const TIME_LABELS = [
  [365 * 86400, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * 86400, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [86400, '{D} {MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [60, '{HH}:{mm}', DATE, null, DATE, null, null, null, 1],
  [1, '{HH}:{mm}:{ss}', DATE, null, DATE, null, null, null, 1],
  [0.001, '{ss}.{fff}', '\n{HH}:{mm}', null, null, null, '\n{HH}:{mm}', null, 1],
];

export function Chart(props: ChartProps) {
  const { traces, span, tall, showTimes } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  const isDark = dark.value;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a canvas does not follow the theme by itself.
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    const lines = latest.current.traces[0]?.kind === 'line';
    const height = (lines ? (tall ? 280 : 132) : 34) + (showTimes ? TIME_AXIS_PIXELS : 0);
    const made = new uPlot(
      { ...optionsOf(() => latest.current), width: element.clientWidth, height },
      dataOf(latest.current),
      element,
    );
    const resizing = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    resizing.observe(element);
    plot.current = made;
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [tall, showTimes, isDark]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each read brings a new span, and moving the cursor does not.
  useEffect(() => plot.current?.setData(dataOf(latest.current)), [span]);

  return (
    <div
      ref={holder}
      class="chart"
      role="img"
      aria-label={`Trend of ${traces.map(({ series }) => series.field).join(', ')}`}
    />
  );
}

function dataOf({ traces, span }: ChartProps): uPlot.AlignedData {
  const lines = traces.flatMap((trace) =>
    trace.kind === 'line' ? [withGaps(trace.points, (span.to - span.from) / 1000 / CHART_COLUMNS)] : [],
  );
  return lines.length
    ? uPlot.join(
        lines,
        lines.map(() => [WIDEN_NULLS, WIDEN_NULLS]),
      )
    : [
        [span.from / 1000, span.to / 1000],
        [null, null],
      ];
}

function optionsOf(current: () => ChartProps): Omit<uPlot.Options, 'width' | 'height'> {
  const { traces, showTimes } = current();
  const theme = getComputedStyle(document.documentElement);
  const colour = (name: string) => theme.getPropertyValue(name);
  const lines = traces[0]?.kind === 'line';
  const axis = {
    stroke: colour('--muted'),
    font: FONT,
    ticks: { show: false },
    grid: { show: lines, stroke: colour('--line'), width: 1 },
  };
  return {
    legend: { show: false },
    padding: [lines ? 8 : 2, 28, showTimes ? 0 : lines ? 8 : 2, lines ? 0 : VALUE_AXIS_PIXELS],
    scales: { x: { range: () => [current().span.from / 1000, current().span.to / 1000] } },
    axes: [
      { ...axis, space: 90, size: showTimes ? TIME_AXIS_PIXELS : 0, values: showTimes ? TIME_LABELS : () => [] },
      { ...axis, show: lines, size: VALUE_AXIS_PIXELS, space: 28, values: (_, ticks) => ticks.map(tickLabel) },
    ],
    series: [
      {},
      ...traces.map(({ series }) => ({
        stroke: colour(series.colour),
        width: 1.5,
        points: { size: 5, fill: colour(series.colour), filter: lonePoints },
      })),
    ],
    cursor: { y: false, sync: { key: 'trend' }, drag: { x: true, y: false, setScale: false, dist: 4 } },
    hooks: {
      draw: [
        (chart) => {
          const [trace] = current().traces;
          if (trace?.kind === 'states') drawBands(chart, trace.runs, colour, FONT);
        },
      ],
      setCursor: [
        (chart) =>
          current().onCursor((chart.cursor.left ?? -1) < 0 ? undefined : chart.posToVal(chart.cursor.left ?? 0, 'x')),
      ],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          // Every lane is told of the selection, and only the one under the pointer acts on it.
          if (width > 0 && chart.cursor.event) {
            current().onZoom({ from: chart.posToVal(left, 'x') * 1000, to: chart.posToVal(left + width, 'x') * 1000 });
          }
        },
      ],
    },
  };
}

const compactTick = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 5 });

function tickLabel(value: number): string {
  return Math.abs(value) >= 1e15
    ? value.toExponential(1)
    : Math.abs(value) >= 1e5
      ? compactTick.format(value)
      : String(Number(value.toPrecision(6)));
}

/** A sample between two gaps has no line, and would not be seen without a dot. */
function lonePoints(chart: uPlot, seriesIndex: number, allShown: boolean): number[] | null {
  if (allShown) return null;
  // Joining puts undefined where only another series has a sample.
  const own = Array.from(chart.data[seriesIndex] ?? [], (value, index) => ({ value, index })).filter(
    ({ value }) => value !== undefined,
  );
  const isGap = (at: number) => (own[at]?.value ?? null) === null;
  return own.filter((_, at) => !isGap(at) && isGap(at - 1) && isGap(at + 1)).map(({ index }) => index);
}
