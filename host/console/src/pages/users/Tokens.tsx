import { Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { type Role, request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Time } from '../../ui/Badge';
import { CodeBlock } from '../../ui/CodeBlock';
import { DialogButton, DialogForm, DoneDialog, RemoveButton } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { words } from '../../ui/format';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { RoleField, WorkspaceField } from './AccessFields';

interface Token {
  id: string;
  name: string;
  role: Role;
  workspace: string | null;
  created: string;
}

export function Tokens() {
  const loaded = useGet<{ tokens: Token[] }>('/tokens');
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <TokenDialog close={close} />}>
      Make a token
    </DialogButton>
  );
  return (
    <Card title="Tokens" lead="For scripts and Prometheus, sent as Authorization: Bearer." actions={add}>
      <Await loaded={loaded}>
        {({ tokens }) => (
          <Table
            label="Tokens"
            rows={tokens}
            keyOf={({ id }) => id}
            empty={<p class="muted">None yet. A viewer's token is enough to scrape /metrics.</p>}
            columns={[
              { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
              { title: 'Role', cell: ({ role }) => words(role) },
              { title: 'Workspace', cell: ({ workspace }) => workspace ?? 'All' },
              { title: 'Made', cell: ({ created }) => <Time at={created} /> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: ({ id, name }) => (
                  <RemoveButton
                    name={name}
                    verb="Revoke"
                    consequence="Whatever uses it is refused from now on."
                    action={() => request('DELETE', route`/tokens/${id}`)}
                  />
                ),
              },
            ]}
          />
        )}
      </Await>
    </Card>
  );
}

function TokenDialog({ close }: { close: () => void }) {
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const [workspace, setWorkspace] = useState<string | null>(null);
  const [made, setMade] = useState<{ token: string }>();
  return made ? (
    <DoneDialog title={`The token ${name}`} close={close}>
      <p>Copy it now. It is not shown again.</p>
      <CodeBlock label="token" text={made.token} />
    </DoneDialog>
  ) : (
    <DialogForm
      title="Make a token"
      verb="Make"
      staysOpen
      close={close}
      submit={async () => setMade(await request('POST', '/tokens', { name, role, workspace }))}
    >
      <div class="fields">
        <TextField label="Name" wide required value={name} onChange={setName} placeholder="What will use it" />
        <RoleField value={role} onChange={setRole} />
        <WorkspaceField value={workspace} onChange={setWorkspace} />
      </div>
    </DialogForm>
  );
}
