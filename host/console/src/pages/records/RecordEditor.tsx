import { PlugZap } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { exchange, isAdministrator, mayEdit, request, type Version, type Versioned, withQuery } from '../../api/client';
import { useAction, useGet } from '../../api/hooks';
import { type JsonObject, toJson } from '../../api/json';
import { go, href } from '../../app/router';
import { useBase } from '../../forms/base';
import { FormContext } from '../../forms/context';
import { SaveBar } from '../../forms/SaveBar';
import { SettingFields } from '../../forms/SettingFields';
import { StrayKeys } from '../../forms/StrayKeys';
import { sameName, useTypes } from '../../forms/settings';
import { Button } from '../../ui/Button';
import { CodeBlock } from '../../ui/CodeBlock';
import { Form, TextField } from '../../ui/Field';
import { words } from '../../ui/format';
import { Await, Failure, Notice } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { type ConfigRecord, DEFINITIONS, fromReply, type Kind, recordPath, toBody } from './kinds';
import { Subscriptions } from './Subscriptions';

interface CheckResult {
  ok: boolean;
  error: string | null;
  millis: number;
}

interface EditorProps {
  kind: Kind;
  saved: ConfigRecord;
  version?: Version;
  onSaved?: (reply: Versioned<JsonObject>) => void;
}

/** A definition has these beside its settings. */
const NOTES = ['description', 'metadata'];

function isOnlySwitched(before: ConfigRecord, after: ConfigRecord): boolean {
  const shown = ({ name, config }: ConfigRecord) => toJson({ name, config });
  return before.enabled !== after.enabled && shown(before) === shown(after);
}

export function RecordEditor({ kind, saved, version, onSaved }: EditorProps) {
  const types = useTypes();
  const definitions = useGet<{ brokers: { name: string }[] }>('/brokers');
  const [edits, setEdits] = useState<ConfigRecord>();
  const [lastCheck, setChecked] = useState<CheckResult & { of: string }>();
  const saving = useAction();
  const checking = useAction();
  // Stop and Start are outside the form, and must not be undone by saving it.
  const draft = { ...(edits ?? saved), enabled: saved.enabled };
  const base = useBase({ value: saved, version }, (was) => !edits || isOnlySwitched(was, saved));
  const body = toBody(kind, draft);
  const path = recordPath(kind, saved.id);
  const isNew = saved.id === undefined;
  const readOnly = !mayEdit();

  const edit = (changes: Partial<ConfigRecord>) => {
    setEdits({ ...draft, ...changes });
    // The offer named what would be lost by the form as it was.
    if (saving.problem?.offersToDiscard) saving.reset();
  };
  const save = (discard?: boolean) =>
    saving.run(async () => {
      checking.reset();
      const reply = await exchange<JsonObject>(isNew ? 'POST' : 'PUT', withQuery(path, { discard }), {
        body,
        version: base.current.version,
      });
      const stored = fromReply(kind, reply.value);
      base.current = { value: stored, version: reply.version };
      onSaved?.(reply);
      // What was typed meanwhile is still to be saved.
      setEdits((now) => (now === edits ? undefined : now));
      if (stored.id !== saved.id) go(href(recordPath(kind, stored.id)), { replace: true });
    });
  const overwrite = (theirs: Version) => {
    base.current = { value: saved, version: theirs };
    save();
  };
  const check = () =>
    checking.run(async () => {
      saving.reset();
      setChecked(undefined);
      const result = await request<CheckResult>('POST', `${path}/check`, { ...body, name: draft.name || 'draft' });
      setChecked({ ...result, of: toJson(body) });
    });

  // A slow check may answer after the form has changed.
  const checked = lastCheck?.of === toJson(body) ? lastCheck : undefined;
  const faults = (saving.problem ?? checking.problem)?.faults ?? [];
  const brokers = ['built-in', ...(definitions.data?.brokers.map(({ name }) => name) ?? [])];
  const facts = {
    faults,
    readOnly,
    environment: saved.environment,
    suggestions: { Broker: brokers.map((value) => ({ value })) },
  };
  const outcome = (
    <>
      <Failure problem={checking.problem} />
      {checked && (
        <Notice tone={checked.ok ? 'good' : 'bad'}>
          {checked.ok ? `Connected, in ${checked.millis} ms.` : checked.error}
        </Notice>
      )}
    </>
  );
  return (
    <Await loaded={types}>
      {(offered) => {
        const plugin =
          kind.path === 'brokers' ? undefined : offered[kind.path].find(({ type }) => sameName(type, draft.type));
        const settings = kind === DEFINITIONS ? offered.broker : plugin?.settings;
        if (!settings) return <WithoutPlugin record={saved} />;
        const reserved = settings.find(({ required, administratorOnly }) => required && administratorOnly);
        if (isNew && reserved && !isAdministrator()) {
          return (
            <Notice tone="warn">
              It needs a setting that only an administrator may give: {words(reserved.key)}. Ask one to create it. You
              can then change the rest of it.
            </Notice>
          );
        }
        const known = [
          ...settings.map(({ key }) => key),
          ...(plugin?.subscriptionSettings ? ['Subscriptions'] : []),
          ...(kind === DEFINITIONS ? NOTES : []),
        ];
        return (
          <FormContext.Provider value={facts}>
            <Form onSubmit={save}>
              <Card title="Connection">
                <div class="fields">
                  <TextField
                    label="Name"
                    required
                    value={draft.name}
                    disabled={readOnly || (kind === DEFINITIONS && !isNew)}
                    error={faults.find((fault) => fault.path === 'name')?.detail}
                    onChange={(name) => edit({ name })}
                  />
                </div>
                <SettingFields
                  settings={settings}
                  path={kind === DEFINITIONS ? '' : 'config'}
                  value={draft.config}
                  onChange={(config) => edit({ config })}
                />
                <StrayKeys known={known} value={draft.config} onChange={(config) => edit({ config })} />
              </Card>
              {plugin?.subscriptionSettings && (
                <Subscriptions plugin={plugin} draft={draft} saved={saved} onChange={(config) => edit({ config })} />
              )}
              {!readOnly && (
                <SaveBar
                  saving={saving}
                  edited={edits !== undefined}
                  verb={isNew ? `Create ${kind.noun}` : 'Save'}
                  discard={isNew ? undefined : () => setEdits(undefined)}
                  overwrite={overwrite}
                  outcome={outcome}
                >
                  {saving.problem?.offersToDiscard && (
                    <Button danger onClick={() => save(true)}>
                      Discard them and save
                    </Button>
                  )}
                  <Button icon={PlugZap} busy={checking.busy} onClick={check}>
                    Check connection
                  </Button>
                </SaveBar>
              )}
            </Form>
          </FormContext.Provider>
        );
      }}
    </Await>
  );
}

function WithoutPlugin({ record }: { record: ConfigRecord }) {
  return (
    <Card
      title="Settings"
      lead={`No running plugin offers ${record.type}, so there is no form. Start or upload it under Plugins.`}
    >
      <CodeBlock label="settings" text={toJson(record.config, 2)} />
    </Card>
  );
}
