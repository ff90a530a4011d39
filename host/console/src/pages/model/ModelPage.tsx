import './model.css';
import { Boxes, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { exchange, mayEdit } from '../../api/client';
import { useGet } from '../../api/hooks';
import { type World, worldPath } from '../../api/model';
import { follow, href, parameter } from '../../app/router';
import { LinkButton } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { TextField } from '../../ui/Field';
import { plural } from '../../ui/format';
import { Await, Notice } from '../../ui/Notice';
import { Card, Page } from '../../ui/Page';
import { chosenOf, Tabs } from '../../ui/Tabs';
import { Proposal } from './Proposal';
import { TypeBrowser } from './TypeBrowser';
import { WorldEditor } from './WorldEditor';

const DEFAULT_WORLD = 'main/default';
const nameOf = ({ branch, domain }: World) => `${branch}/${domain}`;

export function ModelPage() {
  const loaded = useGet<{ worlds: World[] }>('/model', { every: 3000 });
  const worlds = loaded.data?.worlds ?? [];
  const usual = worlds.find((it) => nameOf(it) === DEFAULT_WORLD) ?? worlds.find((it) => it.file);
  const name = parameter('world') || (usual ? nameOf(usual) : DEFAULT_WORLD);
  const world = worlds.find((it) => nameOf(it) === name);
  // Sparkplug births fill a world that has no file.
  const editable = !world || Boolean(world.file);
  const tabs = {
    types: 'Types and instances',
    ...(editable && { file: 'File' }),
    ...(editable && mayEdit() && { propose: 'Make a type' }),
  };
  const tab = chosenOf('tab', tabs);
  const names = [...new Set([name, ...worlds.map(nameOf)])].sort();

  const actions = (
    <>
      <select
        class="world"
        aria-label="World"
        value={name}
        onChange={(event) => follow(href('/model', { world: event.currentTarget.value }))}
      >
        {names.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
      {mayEdit() && (
        <DialogButton
          icon={Plus}
          label="New world"
          dialog={(close) => <NewWorld taken={worlds.map(nameOf)} close={close} />}
        />
      )}
    </>
  );
  return (
    <Page
      title="Model"
      lead="Gives topics their meaning: typed instances, which destinations subscribe to."
      actions={actions}
    >
      <Tabs tabs={tabs} keep={['world']} />
      <Await loaded={loaded}>
        {() => (
          <>
            {world && world.faults.length > 0 && tab !== 'file' && (
              <Notice
                tone="bad"
                action={<LinkButton href={href('/model', { world: name, tab: 'file' })}>Show them</LinkButton>}
              >
                The file has {plural(world.faults.length, 'fault')}. Its last sound version, if it had one, stays in
                force.
              </Notice>
            )}
            {tab === 'types' &&
              (world?.generation ? (
                <TypeBrowser key={name} world={world} empty={<NoTypes world={name} />} />
              ) : (
                <NoTypes world={name} />
              ))}
            {tab === 'file' && <WorldEditor key={name} name={name} world={world} />}
            {tab === 'propose' && <Proposal key={name} name={name} />}
          </>
        )}
      </Await>
    </Page>
  );
}

function NoTypes({ world }: { world: string }) {
  return (
    <Card>
      <Empty icon={Boxes} title="No types yet">
        <p>
          A type says which fields a kind of machine has. The quickest way to one is from topics that have already sent
          data.
        </p>
        {mayEdit() && (
          <LinkButton primary href={href('/model', { world, tab: 'propose' })}>
            Make a type from topics
          </LinkButton>
        )}
      </Empty>
    </Card>
  );
}

function NewWorld({ taken, close }: { taken: string[]; close: () => void }) {
  const [branch, setBranch] = useState('main');
  const [domain, setDomain] = useState('');
  const submit = async () => {
    const world = `${branch}/${domain}`;
    if (!branch || !domain) throw new Error('Give both a branch and a domain.');
    if (taken.includes(world)) throw new Error(`${world} exists already.`);
    await exchange('PUT', worldPath(world), { body: '{\n  "types": []\n}\n', version: null });
    follow(href('/model', { world }));
  };
  return (
    <DialogForm title="New world" verb="Create" close={close} submit={submit}>
      <p class="muted">A world is one model, in one file.</p>
      <div class="fields">
        <TextField label="Branch" value={branch} onChange={setBranch} required />
        <TextField label="Domain" value={domain} onChange={setDomain} required />
      </div>
    </DialogForm>
  );
}
