import { Plus, Trash2 } from 'lucide-preact';
import { useContext, useRef, useState } from 'preact/hooks';
import { request } from '../../api/client';
import { useLoad, useSettled } from '../../api/hooks';
import { isObject, type JsonObject, toJson } from '../../api/json';
import { FormContext } from '../../forms/context';
import { SettingFields } from '../../forms/SettingFields';
import { StrayKeys } from '../../forms/StrayKeys';
import { objectIn, type PluginType, type Setting, sameName, textIn, withValue } from '../../forms/settings';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Field';
import { Card } from '../../ui/Page';
import { type ConfigRecord, DESTINATIONS, recordPath, toBody } from './kinds';
import { Preview, type SubscriptionPreview } from './Preview';
import { useModelPicks } from './picks';
import { TokenHelp } from './TokenHelp';

const MODEL_KEYS = ['Branch', 'Domain', 'EnumValues'];

/** The keys that only some modes take. */
const KEYS_BY_MODE: Record<string, string[]> = {
  Topic: ['TopicFilter', 'PayloadFormat'],
  Type: [...MODEL_KEYS, 'TypeUri'],
  TypeProperty: [...MODEL_KEYS, 'TypeUri', 'PropertyUri'],
  Instance: [...MODEL_KEYS, 'InstanceUri'],
  InstanceProperty: [...MODEL_KEYS, 'InstanceUri', 'PropertyUri'],
  TypeDescription: [...MODEL_KEYS, 'TypeUri'],
};

function modeOf(subscription: JsonObject): string {
  return Object.keys(KEYS_BY_MODE).find((mode) => sameName(mode, textIn(subscription, 'Mode'))) ?? 'Topic';
}

function keysOutside(mode: string): string[] {
  return Object.values(KEYS_BY_MODE)
    .flat()
    .filter((key) => !KEYS_BY_MODE[mode]?.includes(key));
}

interface SubscriptionsProps {
  plugin: PluginType;
  draft: ConfigRecord;
  saved: ConfigRecord;
  onChange: (config: JsonObject) => void;
}

export function Subscriptions({ plugin, draft, saved, onChange }: SubscriptionsProps) {
  const { readOnly } = useContext(FormContext);
  const entries = Object.entries(objectIn(draft.config, 'Subscriptions'));
  const savedNames = saved.id === undefined ? [] : Object.keys(objectIn(saved.config, 'Subscriptions'));
  const replace = (changed: typeof entries) =>
    onChange(withValue(draft.config, 'Subscriptions', Object.fromEntries(changed)));
  const body = useSettled(toJson(toBody(DESTINATIONS, { ...draft, name: draft.name || 'draft' })), 400);
  const preview = useLoad(
    readOnly ? null : body,
    (abort) =>
      request<{ subscriptions: SubscriptionPreview[] }>(
        'POST',
        `${recordPath(DESTINATIONS, saved.id)}/preview?limit=3`,
        body,
        abort,
      ),
    { every: 3000, keep: true },
  );
  // A saved name stays taken until its removal is saved, since it still has its cursor and backlog.
  const taken = [...entries.map(([name]) => name), ...savedNames];
  // A card keeps its identity and place while it is renamed. An object would move a name like "1" to the front.
  const cards = useRef({ made: 0, byName: new Map<string, number>() }).current;
  const cardOf = (name: string) => cards.byName.get(name) ?? 0;
  for (const [name] of entries) if (!cards.byName.has(name)) cards.byName.set(name, cards.made++);
  entries.sort(([a], [b]) => cardOf(a) - cardOf(b));
  const rename = (name: string, renamed: string) => {
    const card = cardOf(name);
    cards.byName.delete(name);
    cards.byName.set(renamed, card);
    replace(entries.map(([other, value]) => [other === name ? renamed : other, value]));
  };
  const freeName = () => {
    let number = entries.length + 1;
    while (taken.includes(`subscription${number}`)) number++;
    return `subscription${number}`;
  };

  return (
    <>
      {entries.map(([name, value], index) => (
        <Card
          key={cardOf(name)}
          title={`Subscription ${name}`}
          actions={
            !readOnly && (
              <Button
                quiet
                icon={Trash2}
                label={`Remove subscription ${name}`}
                onClick={() => replace(entries.toSpliced(index, 1))}
              />
            )
          }
        >
          <div class="subscription">
            <div class="stack">
              {!savedNames.includes(name) && (
                <NameField
                  name={name}
                  taken={taken.filter((other) => other !== name)}
                  rename={(renamed) => rename(name, renamed)}
                />
              )}
              <SubscriptionFields
                plugin={plugin}
                name={name}
                value={isObject(value) ? value : {}}
                onChange={(changed) => replace(entries.with(index, [name, changed]))}
              />
            </div>
            {!readOnly && (
              <Preview problem={preview.problem} preview={preview.data?.subscriptions.find((it) => it.name === name)} />
            )}
          </div>
        </Card>
      ))}
      {!readOnly && (
        <div>
          <Button icon={Plus} onClick={() => replace([...entries, [freeName(), { Mode: 'Topic' }]])}>
            Add a subscription
          </Button>
        </div>
      )}
    </>
  );
}

/** The name is the key of the subscription and of its cursor, so it changes only before the first save. */
function NameField({ name, taken, rename }: { name: string; taken: string[]; rename: (name: string) => void }) {
  const [typed, setTyped] = useState(name);
  const faultOf = (text: string) => {
    if (!text.trim()) return 'Give it a name.';
    return taken.some((other) => other.toLowerCase() === text.trim().toLowerCase())
      ? 'Another subscription has this name, or had it at the last save.'
      : undefined;
  };
  const change = (text: string) => {
    setTyped(text);
    if (!faultOf(text)) rename(text.trim());
  };
  return (
    <div class="fields">
      <TextField label="Subscription name" value={typed} onChange={change} error={faultOf(typed)} blocking />
    </div>
  );
}

interface FieldsProps {
  plugin: PluginType;
  name: string;
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

function SubscriptionFields({ plugin, name, value, onChange }: FieldsProps) {
  const form = useContext(FormContext);
  const all: Setting[] = plugin.subscriptionSettings ?? [];
  const mode = modeOf(value);
  const { suggestions, properties } = useModelPicks(value, mode === 'Topic');
  const hidden = [...keysOutside(mode), ...(plugin.takesRawPayloads ? [] : ['PayloadFormat'])];
  const settings = all.filter(({ key }) => !hidden.includes(key) || textIn(value, key) !== '');
  const change = (changed: JsonObject) => {
    const stale = modeOf(changed) === mode ? [] : keysOutside(modeOf(changed));
    onChange(stale.reduce((kept, key) => withValue(kept, key, undefined), changed));
  };
  return (
    <FormContext.Provider value={{ ...form, suggestions }}>
      <SettingFields settings={settings} path={`config:Subscriptions:${name}`} value={value} onChange={change} />
      <StrayKeys known={all.map(({ key }) => key)} value={value} onChange={onChange} />
      {all.some(({ type }) => type === 'template') && <TokenHelp byTopic={mode === 'Topic'} properties={properties} />}
    </FormContext.Provider>
  );
}
