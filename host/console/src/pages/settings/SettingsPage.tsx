import { Download, Pencil } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { apiUrl, request } from '../../api/client';
import { status } from '../../api/status';
import { LinkButton } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Page } from '../../ui/Page';
import { type Section, SettingsForm } from './SettingsForm';

const SECTIONS: Section[] = [
  { key: 'Ingest', title: 'Ingest', lead: 'How payloads become samples.' },
  { key: 'Sparkplug', title: 'Sparkplug', lead: 'The hub as a host application on its own broker.' },
  { key: 'Queue', title: 'Delivery', lead: 'What happens when a destination falls behind.' },
  { key: 'Disk', title: 'Disk' },
  {
    key: 'Http',
    title: 'This console and the REST API',
    lead: 'After a change of address, open the console at the new one.',
  },
];

export function SettingsPage() {
  const actions = (
    <>
      <DialogButton icon={Pencil} dialog={(close) => <RenameDialog close={close} />}>
        Rename the hub
      </DialogButton>
      <LinkButton icon={Download} download="" href={apiUrl('/backup')}>
        Download a backup
      </LinkButton>
    </>
  );
  const lead = (
    <>
      A change is in force at once. <a href="#/broker?tab=settings">The broker</a> and{' '}
      <a href="#/historian?tab=retention">the historian</a> have theirs on their own pages.
    </>
  );
  return (
    <Page title="Settings" lead={lead} actions={actions}>
      <SettingsForm sections={SECTIONS} />
    </Page>
  );
}

function RenameDialog({ close }: { close: () => void }) {
  const [name, setName] = useState(status.value?.host.name ?? '');
  return (
    <DialogForm title="Rename the hub" verb="Rename" close={close} submit={() => request('PUT', '/hub', { name })}>
      <TextField label="Name" required value={name} onChange={setName} />
    </DialogForm>
  );
}
