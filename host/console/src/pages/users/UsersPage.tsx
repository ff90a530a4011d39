import { Link, Pencil, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { type Role, request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Badge, Time } from '../../ui/Badge';
import { CodeBlock } from '../../ui/CodeBlock';
import { DialogButton, DialogForm, DoneDialog, RemoveButton } from '../../ui/Dialog';
import { CheckField, TextField } from '../../ui/Field';
import { words } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card, Page } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { RoleField, WorkspaceField } from './AccessFields';
import { Tokens } from './Tokens';

interface User {
  name: string;
  role: Role;
  workspace: string | null;
  enabled: boolean;
  lastSignIn: string | null;
}

export function UsersPage() {
  const loaded = useGet<{ users: User[] }>('/users');
  const add = (
    <DialogButton primary icon={Plus} dialog={(close) => <UserDialog close={close} />}>
      Add a user
    </DialogButton>
  );
  return (
    <Page
      title="Users"
      lead="Who may use this console and the REST API. Devices sign in as API clients, under Broker."
      actions={add}
    >
      <Card>
        <Await loaded={loaded}>
          {({ users }) => (
            <Table
              label="Users"
              rows={users}
              keyOf={({ name }) => name}
              columns={[
                { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
                {
                  title: 'Role',
                  cell: ({ role, enabled }) => (enabled ? words(role) : <Badge tone="idle">Disabled</Badge>),
                },
                { title: 'Workspace', cell: ({ workspace }) => workspace ?? 'All' },
                { title: 'Last sign-in', cell: ({ lastSignIn }) => <Time at={lastSignIn} /> },
                { title: 'Actions', kind: 'actions', cell: (user) => <Controls user={user} /> },
              ]}
            />
          )}
        </Await>
      </Card>
      <Tokens />
    </Page>
  );
}

function Controls({ user }: { user: User }) {
  const { name } = user;
  return (
    <>
      <DialogButton
        quiet
        icon={Link}
        label={`Sign-in link for ${name}`}
        dialog={(close) => <LinkDialog name={name} close={close} />}
      />
      <DialogButton
        quiet
        icon={Pencil}
        label={`Edit ${name}`}
        dialog={(close) => <UserDialog user={user} close={close} />}
      />
      <RemoveButton
        name={name}
        consequence="They are signed out at once. The audit keeps what they did."
        action={() => request('DELETE', route`/users/${name}`)}
      />
    </>
  );
}

function UserDialog({ user, close }: { user?: User; close: () => void }) {
  const [name, setName] = useState(user?.name ?? '');
  const [password, setPassword] = useState('');
  const [role, setRole] = useState(user?.role ?? 'viewer');
  const [workspace, setWorkspace] = useState(user?.workspace ?? null);
  const [enabled, setEnabled] = useState(user?.enabled ?? true);
  const submit = () =>
    user
      ? request('PATCH', route`/users/${user.name}`, { role, workspace, enabled, password: password || undefined })
      : request('POST', '/users', { name, password, role, workspace });
  return (
    <DialogForm
      title={user ? `Edit ${user.name}` : 'Add a user'}
      verb={user ? 'Save' : 'Add'}
      close={close}
      submit={submit}
    >
      <div class="fields">
        {!user && <TextField label="Name" required value={name} onChange={setName} />}
        <TextField
          label={user ? 'New password' : 'Password'}
          type="password"
          required={!user}
          value={password}
          onChange={setPassword}
          help={user && 'Leave it empty to keep the present one.'}
        />
        <RoleField value={role} onChange={setRole} />
        <WorkspaceField value={workspace} onChange={setWorkspace} />
        {user && <CheckField label="May sign in" checked={enabled} onChange={setEnabled} />}
      </div>
    </DialogForm>
  );
}

function LinkDialog({ name, close }: { name: string; close: () => void }) {
  const [url, setUrl] = useState<string>();
  const title = `Sign-in link for ${name}`;
  const submit = async () => {
    const made = await request<{ url: string }>('POST', route`/users/${name}/link`);
    // The hub may know itself by another address than its users do.
    setUrl(new URL(new URL(made.url).hash, location.href).href);
  };
  return url ? (
    <DoneDialog title={title} close={close}>
      <CodeBlock label="link" text={url} />
    </DoneDialog>
  ) : (
    <DialogForm title={title} verb="Make the link" staysOpen close={close} submit={submit}>
      <p>Whoever opens it first is signed in as {name}, with no password.</p>
    </DialogForm>
  );
}
