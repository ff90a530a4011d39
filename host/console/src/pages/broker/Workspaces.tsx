import { Pencil, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import { DialogButton, DialogForm, RemoveButton } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import type { Workspace } from '../users/AccessFields';

export function Workspaces() {
  const loaded = useGet<{ workspaces: Workspace[] }>('/workspaces');
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <WorkspaceDialog close={close} />}>
      Add a workspace
    </DialogButton>
  );
  return (
    <Card title="Workspaces" lead="A workspace confines API clients and users to a branch of their own." actions={add}>
      <Await loaded={loaded}>
        {({ workspaces }) => (
          <Table
            label="Workspaces"
            rows={workspaces}
            keyOf={({ id }) => id}
            empty={<p class="muted">None. Add one when teams or customers must not see each other's data.</p>}
            columns={[
              { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
              { title: 'Topics', cell: ({ id }) => <code>mHv1.0/{id}/#</code> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: (it) => (
                  <>
                    <DialogButton
                      quiet
                      icon={Pencil}
                      label={`Rename ${it.name}`}
                      dialog={(close) => <WorkspaceDialog workspace={it} close={close} />}
                    />
                    <RemoveButton
                      name={it.name}
                      consequence="Its topics and their history stay."
                      action={() => request('DELETE', route`/workspaces/${it.id}`)}
                    />
                  </>
                ),
              },
            ]}
          />
        )}
      </Await>
    </Card>
  );
}

function WorkspaceDialog({ workspace, close }: { workspace?: Workspace; close: () => void }) {
  const [id, setId] = useState(workspace?.id ?? '');
  const [name, setName] = useState(workspace?.name ?? '');
  const submit = () =>
    workspace
      ? request('PUT', route`/workspaces/${id}`, { name })
      : request('POST', '/workspaces', { id, name: name || id });
  return (
    <DialogForm
      title={workspace ? `Rename ${workspace.name}` : 'Add a workspace'}
      verb={workspace ? 'Rename' : 'Add'}
      close={close}
      submit={submit}
    >
      <div class="fields">
        <TextField
          label="ID"
          required
          disabled={workspace !== undefined}
          value={id}
          onChange={setId}
          placeholder="plant-a"
          help="A level of its topics. It cannot change."
        />
        <TextField label="Name" value={name} onChange={setName} />
      </div>
    </DialogForm>
  );
}
