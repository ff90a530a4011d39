import { Compass, Lock, Menu, WifiOff } from 'lucide-preact';
import { useEffect, useErrorBoundary, useRef, useState } from 'preact/hooks';
import { type Session, withQuery } from '../api/client';
import { refreshAll, useGet } from '../api/hooks';
import { type InstancePage, recordInstances, watchedInstances } from '../api/instances';
import { recordStatus, type Status, status } from '../api/status';
import { useStream } from '../api/stream';
import { recordValues, type TopicValues, watchedTopics } from '../api/values';
import { Button, LinkButton } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { Notice } from '../ui/Notice';
import { Page } from '../ui/Page';
import { menuFor, type PageEntry, pageAt } from './pages';
import { place } from './router';
import { Brand, Sidebar } from './Sidebar';

const STATUS_SILENCE_MILLIS = 8000;

export function Shell({ user }: { user: Session['user'] }) {
  const lost = useHubLost(user);
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const menu = menuFor(user);
  const { path, segments } = place.value;
  const page = segments[0] ? pageAt(segments[0]) : menu[0];

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top, for the keyboard too.
  useEffect(() => {
    setMenuOpen(false);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [path]);

  return (
    <div class="shell" data-menu-open={menuOpen} data-lost={lost}>
      <header class="topbar">
        <Button icon={Menu} label="Menu" quiet expanded={menuOpen} onClick={() => setMenuOpen(!menuOpen)} />
        <Brand />
      </header>
      <Sidebar user={user} menu={menu} current={page} />
      <main ref={main} tabIndex={-1}>
        {lost && (
          <div class="connection-lost" role="alert">
            <WifiOff size={16} /> The hub cannot be reached. What you see may be out of date. Reconnecting…
          </div>
        )}
        <Content key={page?.segment} page={page} allowed={page !== undefined && menu.includes(page)} />
      </main>
    </div>
  );
}

function useHubLost(user: Session['user']): boolean {
  // The status tells of the whole hub, so a user who is confined to a workspace has none.
  const withStatus = !user.workspace;
  const topic = watchedTopics.value;
  const instances = withStatus ? watchedInstances.value : undefined;
  const stream = useStream<{ status: Status; values: TopicValues; instances: InstancePage }>(
    withStatus || topic.length ? withQuery('/live', { status: withStatus, topic, ...instances }) : null,
    { status: recordStatus, values: recordValues, instances: (page) => recordInstances(instances, page) },
    withStatus ? STATUS_SILENCE_MILLIS : undefined,
  );
  // A stream does not say why it failed. If the session has ended, this read finds out.
  const probe = useGet(user.workspace || stream === 'lost' ? '/session' : null, { every: 3000 });
  const lost = stream === 'lost' || probe.problem !== undefined;
  useEffect(() => (lost ? refreshAll : undefined), [lost]);
  // Whoever signs in next may be confined.
  useEffect(
    () => () => {
      status.value = undefined;
    },
    [],
  );
  return lost;
}

function Content({ page, allowed }: { page?: PageEntry; allowed: boolean }) {
  const [error] = useErrorBoundary();
  if (error) return <Notice tone="bad">This page could not be shown: {String(error)}</Notice>;
  if (page && allowed) return <page.component />;
  return (
    <Page title={page?.title ?? 'Not found'}>
      <Empty icon={page ? Lock : Compass} title={page ? 'Your role does not reach this page' : 'There is no such page'}>
        {page && <p>An administrator can change your role under Users.</p>}
        <LinkButton href="#/">Go to the start</LinkButton>
      </Empty>
    </Page>
  );
}
