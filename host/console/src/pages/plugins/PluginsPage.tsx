import { Pause, Play, Puzzle, Upload } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { request, route } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Badge } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { DialogButton, DialogForm, RemoveButton } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { FileField } from '../../ui/Field';
import { Await } from '../../ui/Notice';
import { Card, Page } from '../../ui/Page';
import { Table } from '../../ui/Table';

interface Bundle {
  symbolicName: string | null;
  version: string | null;
  state: 'Active' | 'Stopped' | 'Failed';
  file: string;
  types: string[];
  error: string | null;
}

const TONES = { Active: 'good', Stopped: 'idle', Failed: 'bad' } as const;

export function PluginsPage() {
  const loaded = useGet<{ bundles: Bundle[] }>('/bundles', { every: 2000 });
  const upload = (
    <DialogButton primary icon={Upload} dialog={(close) => <UploadDialog close={close} />}>
      Upload a plugin
    </DialogButton>
  );
  return (
    <Page
      title="Plugins"
      lead="Add, replace or stop one while the hub runs. Its destinations' rows wait on disk meanwhile."
      actions={upload}
    >
      <Card>
        <Await loaded={loaded}>
          {({ bundles }) => (
            <Table
              label="Plugins"
              rows={bundles}
              keyOf={({ file, state }) => file + state}
              empty={
                <Empty icon={Puzzle} title="No plugins">
                  <p>Upload one above, or write your own with tagwell plugin new.</p>
                </Empty>
              }
              columns={[
                {
                  title: 'Plugin',
                  cell: ({ symbolicName, file }) => (
                    <>
                      <strong>{symbolicName ?? file}</strong>
                      <div class="help">{file}</div>
                    </>
                  ),
                },
                { title: 'Version', cell: ({ version }) => version },
                { title: 'State', cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
                {
                  title: 'Offers',
                  kind: 'prose',
                  cell: ({ types, error }) => (error ? <span class="error-text">{error}</span> : types.join(', ')),
                },
                { title: 'Actions', kind: 'actions', cell: (bundle) => <Controls bundle={bundle} /> },
              ]}
            />
          )}
        </Await>
      </Card>
    </Page>
  );
}

function Controls({ bundle: { symbolicName, state, file } }: { bundle: Bundle }) {
  if (!symbolicName) return null;
  const path = route`/bundles/${symbolicName}`;
  const active = state === 'Active';
  return (
    <>
      {file.startsWith('deploy/') && (
        <RemoveButton
          name={symbolicName}
          verb="Remove"
          consequence="Its jar is deleted. A shipped plugin of the same name takes its place; without one, its destinations keep their backlogs and wait."
          action={() => request('DELETE', path)}
        />
      )}
      <ActionButton icon={active ? Pause : Play} action={() => request('POST', `${path}/${active ? 'stop' : 'start'}`)}>
        {active ? 'Stop' : 'Start'}
      </ActionButton>
    </>
  );
}

function UploadDialog({ close }: { close: () => void }) {
  const [jar, setJar] = useState<File>();
  return (
    <DialogForm title="Upload a plugin" verb="Upload" close={close} submit={() => request('POST', '/bundles', jar)}>
      <FileField
        label="Jar file"
        accept=".jar"
        onChange={setJar}
        help="A plugin runs with all of the hub's rights, so upload only one that you trust. If it fails to start, the running version stays."
      />
    </DialogForm>
  );
}
