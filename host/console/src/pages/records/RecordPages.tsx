import './records.css';
import { Puzzle } from 'lucide-preact';
import { href, parameter, place } from '../../app/router';
import { useTypes } from '../../forms/settings';
import { Empty } from '../../ui/Empty';
import { Await } from '../../ui/Notice';
import { Page } from '../../ui/Page';
import { DEFINITIONS, DESTINATIONS, type Kind, SOURCES } from './kinds';
import { RecordDetail } from './RecordDetail';
import { RecordEditor } from './RecordEditor';
import { RecordList } from './RecordList';

export const SourcesPage = () => <Records kind={SOURCES} />;
export const DestinationsPage = () => <Records kind={DESTINATIONS} />;
export const DefinitionsPage = () => <Records kind={DEFINITIONS} />;

function Records({ kind }: { kind: Kind }) {
  const id = place.value.segments[1];
  if (id !== undefined) return <RecordDetail key={id} kind={kind} id={id} />;
  return parameter('new') ? <NewRecord kind={kind} /> : <RecordList kind={kind} />;
}

function NewRecord({ kind }: { kind: Kind }) {
  const types = useTypes();
  const type = parameter('type');
  const typeUri = parameter('typeUri');
  const [branch, domain] = [parameter('branch'), parameter('domain')];
  const subscription = typeUri ? { Mode: 'Type', TypeUri: typeUri, Branch: branch, Domain: domain } : { Mode: 'Topic' };
  const config = kind === DESTINATIONS ? { Subscriptions: { main: subscription } } : {};
  const chosen = kind.path === 'brokers' ? undefined : types.data?.[kind.path].find((offered) => offered.type === type);
  return (
    <Page
      title={`New ${kind.noun}`}
      lead={chosen?.displayName ?? kind.purpose}
      parent={{ title: kind.title, href: href(`/${kind.path}`) }}
    >
      <Await loaded={types}>
        {(offered) =>
          kind.path === 'brokers' || chosen ? (
            <RecordEditor key={type} kind={kind} saved={{ name: '', type, enabled: true, config, environment: {} }} />
          ) : offered[kind.path].length === 0 ? (
            <Empty icon={Puzzle} title={`No plugin offers a ${kind.noun}`}>
              <a href="#/plugins">Start or upload one</a>
            </Empty>
          ) : (
            <div class="choices">
              {offered[kind.path]
                .toSorted((a, b) => a.displayName.localeCompare(b.displayName))
                .map(({ type: choice, displayName }) => (
                  <a
                    key={choice}
                    class="card"
                    href={href(`/${kind.path}`, { new: true, type: choice, typeUri, branch, domain })}
                  >
                    <span class="tile-icon">
                      <kind.icon size={18} />
                    </span>
                    <span>
                      <strong>{displayName}</strong>
                      <div class="help">{choice}</div>
                    </span>
                  </a>
                ))}
            </div>
          )
        }
      </Await>
    </Page>
  );
}
