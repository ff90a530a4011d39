import './overview.css';
import { ChevronRight, Play } from 'lucide-preact';
import { isAdministrator, request } from '../../api/client';
import { type Status, status } from '../../api/status';
import { LinkButton } from '../../ui/Button';
import { ConfirmButton } from '../../ui/Dialog';
import { count, duration, localTime, plural } from '../../ui/format';
import { Await, Notice, TONE_ICONS } from '../../ui/Notice';
import { Page } from '../../ui/Page';
import { type Concern, concernsOf } from './concerns';
import { DiskCard } from './DiskCard';
import { Flow } from './Flow';
import { TrafficCard } from './TrafficCard';

export function OverviewPage() {
  const host = status.value?.host;
  const uptime = host && duration(Math.max(0, Date.now() - Date.parse(host.started)) / 1000);
  return (
    <Page title="Overview" lead={host && `Version ${host.version}, running for ${uptime}`}>
      <Await loaded={{ data: status.value }}>
        {(now) => (
          <>
            <Verdict now={now} />
            {now.host.restored && (
              <Notice
                tone="warn"
                action={
                  isAdministrator() && (
                    <ConfirmButton
                      icon={Play}
                      title="Resume this hub?"
                      verb="Resume"
                      consequence="Do this only once the original hub is off for good. This one will take over its MQTT sessions, and send to the same destinations."
                      action={() => request('POST', '/resume')}
                    >
                      Resume
                    </ConfirmButton>
                  )
                }
              >
                This hub was restored from a backup of {localTime(now.host.restored.taken)}. Its sources and
                destinations stay stopped until an administrator resumes them.
                {now.host.restored.notes.map((note) => (
                  <p key={note}>{note}</p>
                ))}
              </Notice>
            )}
            <Flow now={now} />
            <TrafficCard />
            <DiskCard disk={now.host.disk} />
          </>
        )}
      </Await>
    </Page>
  );
}

function Verdict({ now }: { now: Status }) {
  const [worst, ...others] = concernsOf(now);
  const tone = worst?.tone ?? 'good';
  const Icon = TONE_ICONS[tone];
  const empty = now.host.counts.series === 0;
  return (
    <section class={`card verdict ${tone}`} aria-label="Verdict">
      <span class="tile-icon">
        <Icon size={22} />
      </span>
      <div>
        <h2 aria-live="polite">{headline(now, worst)}</h2>
        <p>{worst?.sentence ?? (empty ? 'Nothing has been published yet. Start with one device.' : allIsWell(now))}</p>
      </div>
      {worst ? (
        <LinkButton href={worst.link}>Look into it</LinkButton>
      ) : (
        empty && (
          <LinkButton primary href="#/broker">
            Connect a device
          </LinkButton>
        )
      )}
      {others.length > 0 && (
        <ul class="plain-list">
          {others.map(({ tone, link, sentence }) => (
            <li key={link + sentence} class={tone}>
              <a href={link}>
                <span class="dot" />
                <span>{sentence}</span>
                <ChevronRight size={15} />
              </a>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function headline({ host }: Status, worst?: Concern): string {
  if (host.obstacle) return 'Not taking data';
  if (worst) return worst.tone === 'bad' ? 'Needs attention' : 'Running, with warnings';
  return host.counts.series === 0 ? 'Ready for data' : 'Healthy';
}

function allIsWell({ host, destinations }: Status): string {
  const running = destinations.filter((destination) => destination.status === 'Running').length;
  const delivering = running ? `, and delivering to ${plural(running, 'destination')}` : '';
  return `Storing ${count(host.counts.series)} series${delivering}.`;
}
