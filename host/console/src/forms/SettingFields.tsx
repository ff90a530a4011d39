import { Plus, X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { isObject, type Json, type JsonObject } from '../api/json';
import { Button } from '../ui/Button';
import { words } from '../ui/format';
import { FormContext, isWithin, joinPath } from './context';
import { type SettingProps, SingleSetting } from './SingleSetting';
import { type Setting, valueIn, withValue } from './settings';

interface FieldsProps {
  settings: Setting[];
  path: string;
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

/** The form for a list of settings. Advanced ones are folded away, unless they have a value or a fault. */
export function SettingFields({ settings, path, value, onChange }: FieldsProps) {
  const { faults } = useContext(FormContext);
  // Decided once, so that a field does not move while someone types in it.
  const [first] = useState(value);
  const isFolded = ({ key, advanced, default: usual }: Setting) =>
    advanced && [undefined, null, usual].includes(valueIn(first, key));
  const folded = settings.filter(isFolded);
  const faulty = folded.some(({ key }) => faults.some((fault) => isWithin(fault.path, joinPath(path, key))));
  const grid = (shown: Setting[]) => (
    <div class="fields">
      {shown.map((setting) => {
        const Editor = setting.type === 'group' ? Group : setting.type === 'groupList' ? GroupList : SingleSetting;
        return (
          <Editor
            key={setting.key}
            setting={setting}
            path={joinPath(path, setting.key)}
            value={valueIn(value, setting.key)}
            onChange={(changed) => onChange(withValue(value, setting.key, changed))}
          />
        );
      })}
    </div>
  );
  return (
    <>
      {grid(settings.filter((setting) => !isFolded(setting)))}
      {folded.length > 0 && (
        <details class="more" open={faulty || undefined}>
          <summary>More settings</summary>
          {grid(folded)}
        </details>
      )}
    </>
  );
}

function Frame({ setting, path, children }: { setting: Setting; path: string; children: ComponentChildren }) {
  const fault = useContext(FormContext).faults.find((it) => it.path.toLowerCase() === path.toLowerCase());
  return (
    <fieldset class="group stack wide">
      <legend>{words(setting.key)}</legend>
      {(setting.help || fault) && (
        <div class="help">
          {setting.help} {fault && <span class="error-text">{fault.detail}</span>}
        </div>
      )}
      {children}
    </fieldset>
  );
}

function Group({ setting, path, value, onChange }: SettingProps) {
  return (
    <Frame setting={setting} path={path}>
      <SettingFields
        settings={setting.members ?? []}
        path={path}
        value={isObject(value) ? value : {}}
        onChange={(changed) => onChange(Object.keys(changed).length ? changed : undefined)}
      />
    </Frame>
  );
}

function GroupList({ setting, path, value, onChange }: SettingProps) {
  const { readOnly, environment } = useContext(FormContext);
  const entries: Json[] = Array.isArray(value) ? value : setting.required ? [{}] : [];
  const name = words(setting.key).toLowerCase();
  // A variable names its entry by place, so neither that one nor any before it can go.
  const lastOwned = entries.findLastIndex((_, index) =>
    Object.keys(environment).some((owned) => isWithin(owned, joinPath(path, index))),
  );
  // Entries have no identity, so after a removal all are drawn anew.
  const [removals, setRemovals] = useState(0);
  const remove = (index: number) => {
    setRemovals(removals + 1);
    onChange(entries.toSpliced(index, 1));
  };
  return (
    <Frame setting={setting} path={path}>
      {entries.map((entry, index) => (
        <div key={`${removals} ${index}`} class="entry">
          <div class="stack">
            <SettingFields
              settings={setting.members ?? []}
              path={joinPath(path, index)}
              value={isObject(entry) ? entry : {}}
              onChange={(changed) => onChange(entries.with(index, changed))}
            />
          </div>
          {!readOnly && index > lastOwned && (
            <Button quiet icon={X} label={`Remove entry ${index + 1} of ${name}`} onClick={() => remove(index)} />
          )}
        </div>
      ))}
      {!readOnly && (
        <div>
          <Button icon={Plus} onClick={() => onChange([...entries, {}])}>
            Add to {name}
          </Button>
        </div>
      )}
    </Frame>
  );
}
