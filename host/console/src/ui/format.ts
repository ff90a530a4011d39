import { type Json, toJson } from '../api/json';

const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function count(value: number | bigint): string {
  return whole.format(value);
}

export function compact(value: number): string {
  return short.format(value);
}

export function plural(value: number, noun: string, many = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : many}`;
}

export function rate(perSecond: number | undefined): string {
  if (perSecond === undefined) return '–';
  return `${compact(perSecond < 10 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond))}/s`;
}

export function bytes(size: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const step = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), units.length - 1);
  return `${Number((size / 1024 ** step).toPrecision(step ? 3 : 4))} ${units[step]}`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  const days = seconds / 86400;
  return days < 730 ? `${Math.round(days)} days` : `${count(Math.round(days / 365))} years`;
}

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return Math.abs(seconds) < 2 ? 'just now' : seconds < 0 ? `in ${duration(-seconds)}` : `${duration(seconds)} ago`;
}

/** 2026-03-01 14:05:09 in the browser's zone: it sorts, and nobody takes the day for the month. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

/** Every digit of a value, as it was stored. */
export function valueText(value: Json | undefined): string {
  return typeof value === 'string' ? value : toJson(value);
}

const SPELLINGS = /\b(tls|ssl|sql|url|uri|id|ca|http|mqtt|sasl|qos|json|web socket)\b/gi;

/** UseTls reads "Use TLS". */
export function words(key: string): string {
  const spaced = key.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  const spelt = spaced.replace(
    SPELLINGS,
    (word) => ({ qos: 'QoS', 'web socket': 'WebSocket' })[word] ?? word.toUpperCase(),
  );
  return spelt.charAt(0).toUpperCase() + spelt.slice(1);
}

/** One word of a POSIX shell command, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w./:@=-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
