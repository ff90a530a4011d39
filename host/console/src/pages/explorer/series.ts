import { parameter, place, setParameters } from '../../app/router';

export interface Series {
  /** topic#field, as a link has it. A topic cannot hold a #. */
  id: string;
  topic: string;
  field: string;
  colour: string;
}

export const MAX_SERIES = 8;

export function trendedSeries(): Series[] {
  return [...new Set(place.value.query.getAll('series'))].slice(0, MAX_SERIES).map((id, index) => {
    const [topic = '', ...field] = id.split('#');
    return { id, topic, field: field.join('#'), colour: `--series-${index}` };
  });
}

/** Adds an entry to one of the link's lists, or takes it out. */
export function toggleIn(name: 'series' | 'states', id: string): void {
  const ids = place.value.query.getAll(name);
  setParameters({ [name]: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id] });
}

export const RANGES = {
  '5m': '5 min',
  '1h': '1 h',
  '8h': '8 h',
  '24h': '24 h',
  '7d': '7 d',
  '30d': '30 d',
  '1y': '1 y',
};
const RANGE_MINUTES: Record<string, number> = {
  '5m': 5,
  '1h': 60,
  '8h': 480,
  '24h': 1440,
  '7d': 10080,
  '30d': 43200,
  '1y': 525600,
};

/** In milliseconds since 1970. */
export interface Span {
  from: number;
  to: number;
}

/** The link's `from` and `to`, or else a `range` that ends now. */
export function spanShown(): Span & { range: string } {
  const [from, to] = [Date.parse(parameter('from')), Date.parse(parameter('to'))];
  if (from < to) return { from, to, range: '' };
  const range = Object.hasOwn(RANGE_MINUTES, parameter('range')) ? parameter('range') : '1h';
  const now = Date.now();
  return { from: now - (RANGE_MINUTES[range] ?? 0) * 60_000, to: now, range };
}

export function isoSpan({ from, to }: Span): { from: string; to: string } {
  return { from: new Date(from).toISOString(), to: new Date(Math.ceil(to)).toISOString() };
}
