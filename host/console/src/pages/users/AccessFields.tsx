import type { Role } from '../../api/client';
import { useGet } from '../../api/hooks';
import { SelectField } from '../../ui/Field';
import { words } from '../../ui/format';

export interface Workspace {
  id: string;
  name: string;
}

const ROLES: Record<Role, string> = {
  viewer: 'Sees data and status, and changes nothing.',
  engineer: 'Also changes sources, destinations and models, and publishes.',
  administrator: 'Also handles users, API clients, plugins, settings and backups.',
};

export function RoleField({ value, onChange }: { value: Role; onChange: (role: Role) => void }) {
  const options = Object.keys(ROLES).map((role) => ({ value: role, label: words(role) }));
  return (
    <SelectField
      label="Role"
      value={value}
      options={options}
      help={ROLES[value]}
      onChange={(role) => onChange(role as Role)}
    />
  );
}

export function WorkspaceField({ value, onChange }: { value: string | null; onChange: (id: string | null) => void }) {
  const workspaces = useGet<{ workspaces: Workspace[] }>('/workspaces').data?.workspaces ?? [];
  const options = [
    { value: '', label: 'Not confined' },
    ...workspaces.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return (
    <SelectField
      label="Workspace"
      value={value ?? ''}
      options={options}
      help={value && `Only topics under mHv1.0/${value}/.`}
      onChange={(id) => onChange(id || null)}
    />
  );
}
