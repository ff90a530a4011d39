export interface Point {
  time: string;
  value: number | bigint | null;
}

const GAP_STEPS = 10;
const GAP_COLUMNS = 3;
const NEIGHBOURS = 3;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Seconds and values for drawing, with a null wherever the series fell silent for much longer than it usually does. */
export function withGaps(points: Point[], columnSeconds: number): [number[], (number | null)[]] {
  const seconds = points.map(({ time }) => secondsOf(time));
  const steps = seconds.slice(1).map((second, index) => second - (seconds[index] ?? 0));
  const shortest = GAP_COLUMNS * columnSeconds;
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
