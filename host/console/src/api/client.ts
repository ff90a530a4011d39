import { signal } from '@preact/signals';
import { isObject, type JsonObject, parseJson, toJson } from './json';

export type Role = 'administrator' | 'engineer' | 'viewer';
export interface Session {
  user: { name: string; role: Role; workspace: string | null };
  csrfToken: string;
}

/** Undefined until the hub has said who is signed in. */
export const session = signal<Session | null | undefined>(undefined);

export function isAdministrator(): boolean {
  return session.value?.user.role === 'administrator';
}

export function mayEdit(): boolean {
  return isAdministrator() || session.value?.user.role === 'engineer';
}

export interface Fault {
  path: string;
  detail: string;
}

/** A refusal by the hub, or with status 0 no answer at all. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly document: JsonObject,
  ) {
    super(String(document.detail ?? document.title ?? `The hub answered with status ${status}.`));
  }

  get faults(): Fault[] {
    return (this.document.errors ?? []) as unknown as Fault[];
  }

  /** A backlog is in the way, and the same request with `discard=true` would give it up. */
  get offersToDiscard(): boolean {
    return this.status === 409 && this.message.includes('discard=true');
  }

  static of(error: unknown): Problem {
    return error instanceof Problem
      ? error
      : new Problem(0, { detail: error instanceof Error ? error.message : String(error) });
  }
}

type Parameter = string | number | bigint | boolean | null | undefined;
export type Query = Record<string, Parameter | Parameter[]>;

/** Leaves out what is empty, and repeats a key for a list. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, given]) =>
    [given]
      .flat()
      .filter((value) => value !== null && value !== undefined && value !== '')
      .map((value) => `${key}=${encodeURIComponent(String(value))}`),
  );
  return pairs.length ? `${path}?${pairs.join('&')}` : path;
}

/** A template tag that keeps each name one segment of the path. */
export function route(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

/** Relative, so that the console also works under a proxy's prefix. */
export function apiUrl(path: string): string {
  return `api${path}`;
}

export async function requestText(method: string, path: string, body?: unknown, abort?: AbortSignal): Promise<string> {
  const verbatim = typeof body === 'string' || body instanceof Blob;
  const headers: Record<string, string> = { 'X-CSRF-Token': session.peek()?.csrfToken ?? '' };
  if (body !== undefined) headers['Content-Type'] = verbatim ? 'application/octet-stream' : 'application/json';
  const payload = body === undefined || verbatim ? body : toJson(body);
  const reply = await fetch(apiUrl(path), { method, headers, body: payload, signal: abort }).catch(() => {
    throw new Problem(0, { detail: 'The hub did not answer.' });
  });
  const text = await reply.text();
  if (reply.ok) return text;
  if (reply.status === 401 && (method === 'GET' || !path.startsWith('/session'))) session.value = null;
  const document = reply.headers.get('Content-Type')?.includes('json') ? parseJson(text) : null;
  throw new Problem(reply.status, isObject(document) ? document : {});
}

export async function request<T = void>(method: string, path: string, body?: unknown, abort?: AbortSignal): Promise<T> {
  const text = await requestText(method, path, body, abort);
  return (text ? parseJson(text) : undefined) as T;
}
