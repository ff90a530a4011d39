import { Problem, request, withQuery } from '../../api/client';
import type { Json } from '../../api/json';
import type { Point } from './points';
import { isoSpan, type Series, type Span } from './series';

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
    if (problem.isOutage) throw problem;
    return { series, warnings: [], kind: 'failed', reason: problem.message };
  }
}
