import { KeyRound, Pencil, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Badge } from '../../ui/Badge';
import { CodeBlock, Excerpt } from '../../ui/CodeBlock';
import { DialogButton, DialogForm, DoneDialog, RemoveButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { CheckField, linesOf, SearchBox, TextField } from '../../ui/Field';
import { count } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { WorkspaceField } from '../users/AccessFields';

interface ApiClient {
  id: string;
  name: string;
  workspace: string | null;
  publish: string[];
  subscribe: string[];
  enabled: boolean;
}

type Credentials = { id: string; secret?: string };

const CLIENTS_SHOWN = 100;

export function ApiClients() {
  const loaded = useGet<{ clients: ApiClient[] }>('/clients');
  const [search, setSearch] = useState('');
  const all = loaded.data?.clients ?? [];
  const found = all.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search.toLowerCase()));
  const actions = (
    <>
      {all.length > 10 && <SearchBox label="Search API clients" value={search} onChange={setSearch} />}
      <DialogButton primary icon={Plus} dialog={(close) => <ClientDialog close={close} />}>
        Add an API client
      </DialogButton>
    </>
  );
  return (
    <Card
      title="API clients"
      lead="Credentials for devices and programs, each with the topics that it may use."
      actions={actions}
    >
      <Await loaded={loaded}>
        {() => (
          <Table
            label="API clients"
            rows={found.slice(0, CLIENTS_SHOWN)}
            keyOf={({ id }) => id}
            empty={
              <Empty icon={KeyRound} title={search ? 'None matches' : 'No device can sign in until you add one'} />
            }
            columns={[
              {
                title: 'Name',
                cell: ({ id, name, enabled }) => (
                  <>
                    <strong>{name}</strong> {!enabled && <Badge tone="idle">Disabled</Badge>}
                    <div class="help">{id}</div>
                  </>
                ),
              },
              {
                title: 'May publish',
                kind: 'prose',
                cell: ({ publish }) => <Excerpt text={publish.join(', ') || '–'} />,
              },
              {
                title: 'May subscribe',
                kind: 'prose',
                cell: ({ subscribe }) => <Excerpt text={subscribe.join(', ') || '–'} />,
              },
              { title: 'Workspace', cell: ({ workspace }) => workspace ?? '–' },
              { title: 'Actions', kind: 'actions', cell: (client) => <Controls client={client} /> },
            ]}
          />
        )}
      </Await>
      {found.length > CLIENTS_SHOWN && (
        <p class="muted">And {count(found.length - CLIENTS_SHOWN)} more. Search to find them.</p>
      )}
    </Card>
  );
}

function Controls({ client }: { client: ApiClient }) {
  const { id, name } = client;
  return (
    <>
      <DialogButton
        quiet
        icon={Pencil}
        label={`Edit ${name}`}
        dialog={(close) => <ClientDialog client={client} close={close} />}
      />
      <DialogButton
        quiet
        icon={KeyRound}
        label={`New secret for ${name}`}
        dialog={(close) => <RotateDialog client={client} close={close} />}
      />
      <RemoveButton
        name={name}
        consequence="Its devices are disconnected, and their saved sessions end."
        action={() => request('DELETE', route`/clients/${id}`)}
      />
    </>
  );
}

function ClientDialog({ client, close }: { client?: ApiClient; close: () => void }) {
  const [texts, setTexts] = useState({
    name: client?.name ?? '',
    publish: client?.publish.join('\n') ?? '',
    subscribe: client?.subscribe.join('\n') ?? '',
    id: '',
    secret: '',
  });
  const [workspace, setWorkspace] = useState(client?.workspace ?? null);
  const [enabled, setEnabled] = useState(client?.enabled ?? true);
  const [made, setMade] = useState<Credentials>();
  const bind = (key: keyof typeof texts) => ({
    value: texts[key],
    onChange: (text: string) => setTexts({ ...texts, [key]: text }),
  });
  const rights = {
    name: texts.name,
    publish: linesOf(texts.publish),
    subscribe: linesOf(texts.subscribe),
    workspace,
    enabled,
  };
  const submit = async () => {
    if (client) await request('PATCH', route`/clients/${client.id}`, rights);
    else
      setMade(
        await request('POST', '/clients', { ...rights, id: texts.id || undefined, secret: texts.secret || undefined }),
      );
  };
  if (made) return <CredentialsDialog credentials={made} close={close} />;
  return (
    <DialogForm
      title={client ? `Edit ${client.name}` : 'Add an API client'}
      verb={client ? 'Save' : 'Add'}
      staysOpen={!client}
      close={close}
      submit={submit}
    >
      <div class="fields">
        <TextField label="Name" required {...bind('name')} />
        <WorkspaceField value={workspace} onChange={setWorkspace} />
        <TextField
          label="May publish"
          lines={2}
          {...bind('publish')}
          placeholder="plant/{clientId}/#"
          help="A topic filter on each line. {clientId} stands for each device's own MQTT client ID."
        />
        <TextField label="May subscribe" lines={2} {...bind('subscribe')} />
        {client && <CheckField label="May sign in" checked={enabled} onChange={setEnabled} />}
      </div>
      {!client && (
        <details class="more">
          <summary>The device has credentials already</summary>
          <div class="fields">
            <TextField label="User name" {...bind('id')} />
            <TextField label="Password" type="password" {...bind('secret')} />
          </div>
        </details>
      )}
    </DialogForm>
  );
}

function RotateDialog({ client, close }: { client: ApiClient; close: () => void }) {
  const [made, setMade] = useState<Credentials>();
  if (made) return <CredentialsDialog credentials={made} close={close} />;
  const submit = async () => setMade(await request('POST', route`/clients/${client.id}/rotate`, {}));
  return (
    <DialogForm
      title={`Make a new secret for ${client.name}?`}
      verb="Make it"
      danger
      staysOpen
      close={close}
      submit={submit}
    >
      <p>Its devices are disconnected until they have the new one. Their saved sessions stay.</p>
    </DialogForm>
  );
}

function CredentialsDialog({ credentials: { id, secret }, close }: { credentials: Credentials; close: () => void }) {
  return (
    <DoneDialog title="Credentials" close={close}>
      <h3>MQTT user name</h3>
      <CodeBlock label="user name" text={id} />
      {secret && (
        <>
          <h3>Password, which is not shown again</h3>
          <CodeBlock label="password" text={secret} />
        </>
      )}
    </DoneDialog>
  );
}
