import { signal } from '@preact/signals';
import { isObject, type JsonObject, parseJson, toJson } from './json';

export type Role = 'administrator' | 'engineer' | 'viewer';
export interface Session {
  user: { name: string; role: Role; workspace: string | null };
  csrfToken: string;
}

/** Undefined until the hub has said who is signed in. */
export const session = signal<Session | null | undefined>(undefined);

/** The hub has ended the session. Its page is kept, unseen, so that signing in again loses no edit. */
export const sessionEnded = signal(false);

export function beginSession(begun: Session): void {
  session.value = begun;
  sessionEnded.value = false;
}

export function isConfined(): boolean {
  return Boolean(session.value?.user.workspace);
}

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

/** The hub's advice to a script, as it applies to a form. */
function forForms(advice: string): string {
  return advice.replace(' Add ?discard=true to give it up.', '').replaceAll(', or null to remove it', ', or clear it');
}

/** An ETag. Null stands for what does not exist, and a change without a version is made whatever is there. */
export type Version = string | null | undefined;
export interface Versioned<T> {
  value: T;
  version: Version;
}

/** A refusal by the hub, or with status 0 no answer at all. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly document: JsonObject,
    /** After a 412, the version that is there now. */
    readonly version?: Version,
  ) {
    super(forForms(String(document.detail ?? document.title ?? `The hub answered with status ${status}.`)));
  }

  get faults(): Fault[] {
    const faults = (this.document.errors ?? []) as unknown as Fault[];
    return faults.map(({ path, detail }) => ({ path, detail: forForms(detail) }));
  }

  /** It says nothing about what was asked for: the hub is away, perhaps behind a proxy, or the session is over. */
  get isOutage(): boolean {
    return this.status === 0 || this.status === 401 || (this.status >= 500 && this.document.detail === undefined);
  }

  get isChangedMeanwhile(): boolean {
    return this.status === 412;
  }

  /** A backlog is in the way, and the same request with `discard=true` would give it up. */
  get offersToDiscard(): boolean {
    return this.status === 409 && String(this.document.detail).includes('discard=true');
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

interface Extras {
  body?: unknown;
  abort?: AbortSignal;
  /** The change is refused unless this version is still there. */
  version?: Version;
}

export async function exchangeText(
  method: string,
  path: string,
  { body, abort, version }: Extras,
): Promise<Versioned<string>> {
  const verbatim = typeof body === 'string' || body instanceof Blob;
  const asker = session.peek();
  const headers: Record<string, string> = { 'X-CSRF-Token': asker?.csrfToken ?? '' };
  if (body !== undefined) headers['Content-Type'] = verbatim ? 'application/octet-stream' : 'application/json';
  if (version) headers['If-Match'] = version;
  if (version === null) headers['If-None-Match'] = '*';
  const payload = body === undefined || verbatim ? body : toJson(body);
  const reply = await fetch(apiUrl(path), { method, headers, body: payload, signal: abort }).catch(() => {
    throw new Problem(0, { detail: 'The hub did not answer.' });
  });
  const text = await reply.text();
  // A proxy that compresses marks the tag as weak, and a weak one never matches.
  const tag = reply.headers.get('ETag')?.replace(/^W\//, '');
  if (reply.ok) return { value: text, version: tag };
  const signingIn = method === 'POST' && ['/session', '/setup'].includes(path);
  // A late refusal says nothing about a session that has begun since.
  if (reply.status === 401 && !signingIn && session.peek() === asker) {
    if (asker) sessionEnded.value = true;
    else session.value = null;
  }
  const document = reply.headers.get('Content-Type')?.includes('json') ? parseJson(text) : null;
  throw new Problem(reply.status, isObject(document) ? document : {}, tag ?? null);
}

export async function exchange<T = void>(method: string, path: string, extras: Extras): Promise<Versioned<T>> {
  const { value, version } = await exchangeText(method, path, extras);
  return { value: (value ? parseJson(value) : undefined) as T, version };
}

export async function request<T = void>(method: string, path: string, body?: unknown, abort?: AbortSignal): Promise<T> {
  return (await exchange<T>(method, path, { body, abort })).value;
}
