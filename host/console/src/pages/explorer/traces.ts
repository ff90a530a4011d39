import { Problem, request, withQuery } from '../../api/client';
import type { Json } from '../../api/json';
import { isoSpan, type Series, type Span } from './series';

export interface Point {
  time: string;
  value: number | bigint | null;
}

/** A value that held from `time` until the next run. A `mixed` one stands for several, too short to draw apart. */
export interface Run {
  time: string;
  value: Json;
  quality: number;
  mixed?: boolean;
}

export type Trace = { series: Series; warnings: string[] } & (
  | { kind: 'line'; points: Point[] }
  | { kind: 'states'; runs: Run[] }
  | { kind: 'failed'; reason: string }
);

export const CHART_COLUMNS = 800;

/** A line where the span has numbers, unless states are asked for. */
export async function readTrace(series: Series, span: Span, asStates: boolean, abort: AbortSignal): Promise<Trace> {
  const read = <T>(view: string) =>
    request<T & { warnings?: string[] }>(
      'GET',
      withQuery(`/history/${view}`, {
        topic: series.topic,
        field: series.field,
        width: CHART_COLUMNS,
        ...isoSpan(span),
      }),
      undefined,
      abort,
    );
  try {
    if (!asStates) {
      const { points, warnings = [] } = await read<{ points: Point[] }>('chart');
      if (points.some(({ value }) => value !== null)) return { series, warnings, kind: 'line', points };
    }
    const { runs, warnings = [] } = await read<{ runs: Run[] }>('states');
    return { series, warnings, kind: 'states', runs };
  } catch (error) {
    const problem = Problem.of(error);
    if (problem.status === 0) throw problem;
    return { series, warnings: [], kind: 'failed', reason: problem.message };
  }
}

const GAP_STEPS = 10;
const GAP_COLUMNS = 3;
const NEIGHBOURS = 7;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Seconds and values for drawing, with a null wherever the series fell silent for much longer than it usually does. */
export function withGaps(points: Point[], span: Span): [number[], (number | null)[]] {
  const seconds = points.map(({ time }) => secondsOf(time));
  const steps = seconds.slice(1).map((second, index) => second - (seconds[index] ?? 0));
  const shortest = (GAP_COLUMNS * (span.to - span.from)) / 1000 / CHART_COLUMNS;
  // Judged by its neighbours on both sides, since a device may change how often it reports.
  const isSilence = (step: number, index: number) =>
    step > shortest &&
    steps.length > 1 &&
    step >
      GAP_STEPS *
        Math.max(
          median(steps.slice(Math.max(0, index - NEIGHBOURS), index)),
          median(steps.slice(index + 1, index + 1 + NEIGHBOURS)),
        );
  const drawn = points.flatMap(({ value }, index) => {
    const [at = 0, step = 0] = [seconds[index], steps[index]];
    const point = [at, value === null ? null : Number(value)] as const;
    return isSilence(step, index) ? [point, [at + step / 2, null] as const] : [point];
  });
  return [drawn.map(([at]) => at), drawn.map(([, value]) => value)];
}

/** Date.parse drops the microseconds, and two points of a line must not share a time. */
export function secondsOf(time: string): number {
  return Math.floor(Date.parse(time) / 1000) + Number(/\.\d+/.exec(time)?.[0] ?? 0);
}
