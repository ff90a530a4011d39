import { route } from '../../api/client';
import type { DestinationStatus, RecordStatus, Status } from '../../api/status';
import { CONDITION_TONES, type Tone } from '../../ui/Badge';
import { duration, plural, words } from '../../ui/format';

export interface Concern {
  tone: 'bad' | 'warn';
  sentence: string;
  link: string;
}

const WEEK_SECONDS = 7 * 86400;
const LAGGING_SECONDS = 60;

/** What needs someone's attention, the worst first. */
export function concernsOf({ host, broker, historian, sources, destinations, decoders }: Status): Concern[] {
  const left = host.disk.secondsUntilReserve;
  const found = [
    concern('bad', '#/events', host.obstacle),
    concern('bad', '#/historian', historian.error && `History: ${historian.error}`),
    concern('bad', '#/broker', broker?.verdict === 'Down' && `The broker is down: ${broker.summary}`),
    ...sources.map((source) => ofRecord(source, route`#/sources/${source.id}`)),
    ...destinations.flatMap(ofDestination),
    ...decoders.map(({ format, error }) => concern('bad', '#/events', error && `The decoder ${format}: ${error}`)),
    concern(
      'warn',
      '#/historian',
      left !== null && left < WEEK_SECONDS && `The disk will be full in ${duration(left)}.`,
    ),
    concern('warn', '#/broker', broker?.warning),
    concern('warn', '#/destinations', host.restored && 'Sources and destinations wait to be resumed.'),
    // The overview has its own notice for that, with a button in place of the route.
    ...host.warnings
      .filter((warning) => !warning.includes('POST /api/resume'))
      .map((warning) => concern('warn', '#/events', warning)),
  ].filter((item) => item !== undefined);
  return found.sort((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'));
}

function concern(tone: Tone, link: string, sentence: string | false | null | undefined): Concern | undefined {
  return sentence && (tone === 'bad' || tone === 'warn') ? { tone, link, sentence } : undefined;
}

function ofRecord(record: RecordStatus, link: string): Concern | undefined {
  return concern(CONDITION_TONES[record.status], link, `${record.name}: ${record.error ?? `${words(record.status)}.`}`);
}

function ofDestination(destination: DestinationStatus): (Concern | undefined)[] {
  const { name, status, backlog, backlogAge, heldRows, deadLetters, subscriptions } = destination;
  const link = route`#/destinations/${destination.id}`;
  const age = backlog > 0 && status === 'Running' ? (backlogAge ?? 0) : 0;
  return [
    ofRecord(destination, link),
    concern('warn', link, age > LAGGING_SECONDS && `${name} is ${duration(age)} behind.`),
    concern('warn', link, heldRows > 0 && `${name} holds ${plural(heldRows, 'row')} with no address yet.`),
    concern(
      'warn',
      `${link}?tab=dead-letters`,
      deadLetters > 0 && `${name} has ${plural(deadLetters, 'dead letter')}.`,
    ),
    concern('warn', link, subscriptions.some(({ gap }) => gap) && `${name} has a gap that a backfill can fill.`),
    concern(
      'warn',
      link,
      subscriptions.some(({ orphaned }) => orphaned) && `${name} keeps a backlog for a subscription that is gone.`,
    ),
  ];
}
