import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { request, withQuery } from '../../api/client';
import { useAction, useGet } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import { FormContext } from '../../forms/context';
import { SaveBar } from '../../forms/SaveBar';
import { SettingFields } from '../../forms/SettingFields';
import { membersOf, objectIn, patchBetween, useTypes } from '../../forms/settings';
import { Form } from '../../ui/Field';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { LossDialog, type RetentionLoss } from './LossDialog';

export interface Section {
  /** A top-level key of settings.config. */
  key: string;
  title: string;
  lead?: string;
  shows?: (member: string) => boolean;
}

interface SettingsFormProps {
  sections: Section[];
  /** More buttons, given the changes so far. */
  tools?: (patch: JsonObject) => ComponentChildren;
}

/** Some sections of the hub's own settings, saved together. */
export function SettingsForm({ sections, tools }: SettingsFormProps) {
  const types = useTypes();
  const loaded = useGet<JsonObject>('/settings');
  const [edit, setEdit] = useState<{ base: JsonObject; draft: JsonObject }>();
  const [loss, setLoss] = useState<RetentionLoss>();
  const saving = useAction();
  const stored = loaded.data ?? {};
  const draft = edit?.draft ?? stored;
  const patch = patchBetween(edit?.base ?? stored, draft);

  const apply = async (confirm?: boolean) => {
    await request('PATCH', withQuery('/settings', { confirm }), patch);
    setEdit(undefined);
  };
  const save = async () => {
    const preview = await request<RetentionLoss>('POST', '/settings/preview', patch);
    if (preview.samples > 0) setLoss(preview);
    else await apply();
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
            {sections.map(({ key, title, lead, shows }) => (
              <Card key={title} title={title} lead={lead}>
                <SettingFields
                  settings={membersOf(settings, key).filter((member) => shows?.(member.key) ?? true)}
                  path={key}
                  value={objectIn(draft, key)}
                  onChange={(value) => setEdit({ base: edit?.base ?? stored, draft: { ...draft, [key]: value } })}
                />
              </Card>
            ))}
            <SaveBar saving={saving} edited={Object.keys(patch).length > 0} discard={() => setEdit(undefined)}>
              {tools?.(patch)}
            </SaveBar>
          </Form>
          {loss && <LossDialog loss={loss} confirm={() => apply(true)} close={() => setLoss(undefined)} />}
        </FormContext.Provider>
      )}
    </Await>
  );
}
