import {
  Archive,
  ArrowDownToLine,
  ArrowUpFromLine,
  Boxes,
  ChartLine,
  Gauge,
  type LucideIcon,
  Puzzle,
  RadioTower,
  ScrollText,
  Server,
  Settings,
  Users,
  Zap,
} from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { Session } from '../api/client';
import { BrokerPage } from '../pages/broker/BrokerPage';
import { EventsPage } from '../pages/events/EventsPage';
import { ExplorerPage } from '../pages/explorer/ExplorerPage';
import { HistorianPage } from '../pages/historian/HistorianPage';
import { ModelPage } from '../pages/model/ModelPage';
import { OverviewPage } from '../pages/overview/OverviewPage';
import { PluginsPage } from '../pages/plugins/PluginsPage';
import { DefinitionsPage, DestinationsPage, SourcesPage } from '../pages/records/RecordPages';
import { SettingsPage } from '../pages/settings/SettingsPage';
import { SparkplugPage } from '../pages/sparkplug/SparkplugPage';
import { UsersPage } from '../pages/users/UsersPage';

export interface PageEntry {
  segment: string;
  title: string;
  section: string;
  icon: LucideIcon;
  component: ComponentType;
  audience?: 'administrators' | 'everyone';
}

const PAGES: PageEntry[] = [
  { section: '', segment: '', title: 'Overview', icon: Gauge, component: OverviewPage },
  {
    section: '',
    segment: 'explorer',
    title: 'Explorer',
    icon: ChartLine,
    component: ExplorerPage,
    audience: 'everyone',
  },
  { section: '', segment: 'model', title: 'Model', icon: Boxes, component: ModelPage },
  { section: 'Connect', segment: 'broker', title: 'Broker', icon: RadioTower, component: BrokerPage },
  { section: 'Connect', segment: 'sparkplug', title: 'Sparkplug', icon: Zap, component: SparkplugPage },
  { section: 'Connect', segment: 'sources', title: 'Sources', icon: ArrowDownToLine, component: SourcesPage },
  {
    section: 'Connect',
    segment: 'destinations',
    title: 'Destinations',
    icon: ArrowUpFromLine,
    component: DestinationsPage,
  },
  { section: 'Connect', segment: 'brokers', title: 'Broker definitions', icon: Server, component: DefinitionsPage },
  { section: 'Hub', segment: 'historian', title: 'Historian', icon: Archive, component: HistorianPage },
  { section: 'Hub', segment: 'events', title: 'Events', icon: ScrollText, component: EventsPage },
  {
    section: 'Hub',
    segment: 'plugins',
    title: 'Plugins',
    icon: Puzzle,
    component: PluginsPage,
    audience: 'administrators',
  },
  { section: 'Hub', segment: 'users', title: 'Users', icon: Users, component: UsersPage, audience: 'administrators' },
  {
    section: 'Hub',
    segment: 'settings',
    title: 'Settings',
    icon: Settings,
    component: SettingsPage,
    audience: 'administrators',
  },
];

/** Only tidies the menu: the hub enforces roles. */
export function menuFor(user: Session['user']): PageEntry[] {
  if (user.workspace) return PAGES.filter((page) => page.audience === 'everyone');
  return PAGES.filter((page) => page.audience !== 'administrators' || user.role === 'administrator');
}

export function pageAt(segment: string): PageEntry | undefined {
  return PAGES.find((page) => page.segment === segment);
}
