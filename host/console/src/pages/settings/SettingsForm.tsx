import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { exchange, request, type Version, withQuery } from '../../api/client';
import { useAction, useVersioned } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import { useBase } from '../../forms/base';
import { FormContext } from '../../forms/context';
import { SaveBar } from '../../forms/SaveBar';
import { SettingFields } from '../../forms/SettingFields';
import { membersOf, objectIn, overlap, patchBetween, type Setting, useTypes, withPatch } from '../../forms/settings';
import { Form } from '../../ui/Field';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { LossDialog, type RetentionLoss } from './LossDialog';

export interface Section {
  /** A top-level key of settings.config. */
  key: string;
  title: string;
  lead?: string;
  /** Which of the section's settings to show, given its values so far. By default all. */
  pick?: (members: Setting[], values: JsonObject) => Setting[];
}

interface SettingsFormProps {
  sections: Section[];
  /** More buttons, given the changes so far and the settings that they make. */
  tools?: (patch: JsonObject, draft: JsonObject) => ComponentChildren;
}

/** Some sections of the hub's own settings, saved together. */
export function SettingsForm({ sections, tools }: SettingsFormProps) {
  const types = useTypes();
  const loaded = useVersioned<JsonObject>('/settings');
  const [edit, setEdit] = useState<{ base: JsonObject; draft: JsonObject }>();
  const [loss, setLoss] = useState<RetentionLoss>();
  const saving = useAction();
  const stored = loaded.data?.value ?? {};
  // The settings may change under an edit, as when a certificate is pasted.
  const draft = edit?.base === stored ? edit.draft : withPatch(stored, edit ? patchBetween(edit.base, edit.draft) : {});
  const patch = patchBetween(stored, draft);
  const edited = Object.keys(patch).length > 0;
  const base = useBase({ value: stored, version: loaded.data?.version }, (was) => {
    const theirs = patchBetween(was, stored);
    // A change that does not show is one of a secret, and may be of the same.
    return !edited || (Object.keys(theirs).length > 0 && !overlap(theirs, patch));
  });

  const apply = async (confirm?: boolean) => {
    const { version } = base.current;
    base.current = await exchange<JsonObject>('PATCH', withQuery('/settings', { confirm }), { body: patch, version });
    loaded.put(base.current);
    // What was typed meanwhile is still to be saved.
    setEdit((now) => (now && now !== edit ? { base: draft, draft: now.draft } : undefined));
  };
  const save = async () => {
    const preview = await request<RetentionLoss>('POST', '/settings/preview', patch);
    if (preview.samples > 0) setLoss(preview);
    else await apply();
  };
  const overwrite = (theirs: Version) => {
    base.current = { value: stored, version: theirs };
    saving.run(save);
  };
  const facts = {
    faults: saving.problem?.faults ?? [],
    environment: (stored.environment ?? {}) as Record<string, string>,
    readOnly: false,
  };
  return (
    <Await loaded={{ data: loaded.data && types.data, problem: loaded.problem ?? types.problem }}>
      {({ settings }) => (
        <FormContext.Provider value={facts}>
          <Form onSubmit={() => saving.run(save)}>
            {sections.map(({ key, title, lead, pick = (all: Setting[]) => all }) => (
              <Card key={title} title={title} lead={lead}>
                <SettingFields
                  settings={pick(membersOf(settings, key), objectIn(draft, key))}
                  path={key}
                  value={objectIn(draft, key)}
                  onChange={(value) => setEdit({ base: stored, draft: { ...draft, [key]: value } })}
                />
              </Card>
            ))}
            <SaveBar saving={saving} edited={edited} overwrite={overwrite} discard={() => setEdit(undefined)}>
              {tools?.(patch, draft)}
            </SaveBar>
          </Form>
          {loss && (
            <LossDialog loss={loss} confirm={() => saving.run(() => apply(true))} close={() => setLoss(undefined)} />
          )}
        </FormContext.Provider>
      )}
    </Await>
  );
}
