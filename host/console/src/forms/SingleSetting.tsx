import { useContext, useState } from 'preact/hooks';
import { isAdministrator } from '../api/client';
import { exactNumber, isObject, type Json, toJson } from '../api/json';
import { CheckField, type FieldProps, linesOf, SelectField, TextField } from '../ui/Field';
import { valueText, words } from '../ui/format';
import { FormContext, isWithin } from './context';
import { type Setting, sameName } from './settings';

export interface SettingProps {
  setting: Setting;
  path: string;
  value: Json | undefined;
  /** Undefined goes back to the default. */
  onChange: (value: Json | undefined) => void;
}

/** What the hub sends in place of a secret, and takes back as "unchanged". */
const MASK = '********';

const HINTS: Partial<Record<Setting['type'], string>> = {
  duration: 'Such as 15s, 5m or 7d.',
  textList: 'One on each line.',
  textMap: 'One on each line, as name = value.',
};

export function SingleSetting(props: SettingProps) {
  const { setting, path, value, onChange } = props;
  const form = useContext(FormContext);
  const variable = Object.entries(form.environment).find(([owned]) => isWithin(owned, path))?.[1];
  const text = value === undefined || value === null ? '' : valueText(value);
  const field: FieldProps = {
    label: words(setting.key),
    help: variable
      ? `Set by the deployment, in ${variable}.`
      : [
          setting.help,
          HINTS[setting.type],
          setting.secret && text === MASK && 'Saved. Type to replace it, or clear it to remove it.',
        ]
          .filter(Boolean)
          .join(' '),
    error: form.faults.find((fault) => isWithin(fault.path, path))?.detail,
    required: setting.required,
    disabled: form.readOnly || variable !== undefined,
  };
  if (setting.administratorOnly && !isAdministrator() && !field.disabled) {
    field.disabled = true;
    field.help += ' Only an administrator can change it.';
  }

  if (setting.type === 'flag' && setting.default !== undefined) {
    return (
      <CheckField {...field} checked={text ? sameName(text, 'true') : setting.default === true} onChange={onChange} />
    );
  }
  if (setting.type === 'flag') {
    const options = [
      { value: '', label: 'Default' },
      { value: 'true', label: 'Yes' },
      { value: 'false', label: 'No' },
    ];
    return (
      <SelectField
        {...field}
        value={text.toLowerCase()}
        options={options}
        onChange={(chosen) => onChange(chosen ? chosen === 'true' : undefined)}
      />
    );
  }
  if (setting.type === 'choice') {
    const names = setting.options ?? [];
    const chosen = names.find((name) => sameName(name, text || String(setting.default))) ?? text;
    // A spelling that only the hub knows, such as a QoS of 1, stays as it is.
    const options = [...new Set([...(setting.default === undefined ? [''] : []), ...names, chosen])];
    return (
      <SelectField
        {...field}
        value={chosen}
        options={options.map((name) => ({ value: name, label: name || 'Default' }))}
        onChange={(name) => onChange(name || undefined)}
      />
    );
  }
  if (setting.type === 'textList' || setting.type === 'textMap') return <LinesSetting {...props} field={field} />;

  const isNumber = (typed: string) => setting.type === 'integer' && /^-?(0|[1-9]\d*)$/.test(typed);
  const isLong = setting.type === 'template' || /ConnectionString|Url$/.test(setting.key);
  return (
    <TextField
      {...field}
      wide={isLong || setting.multiline}
      value={text}
      // A connection string is secret only in part, and too hard to type blind.
      type={setting.secret && !isLong ? 'password' : undefined}
      replaceWhole={text === MASK}
      lines={setting.multiline ? 4 : undefined}
      placeholder={valueText(setting.default)}
      suggestions={form.suggestions?.[setting.key]}
      onChange={(typed) => onChange(typed === '' ? cleared(setting) : isNumber(typed) ? exactNumber(typed) : typed)}
    />
  );
}

/** A secret that is left out is kept, so clearing one must say null. */
function cleared({ secret }: Setting): null | undefined {
  return secret ? null : undefined;
}

function asLines(value: Json | undefined): string[] {
  return isObject(value)
    ? Object.entries(value).map(([name, text]) => `${name} = ${valueText(text)}`)
    : [value ?? []].flat().map(valueText);
}

function LinesSetting({ setting, value, onChange, field }: SettingProps & { field: FieldProps }) {
  const [typed, setTyped] = useState('');
  const parse = (text: string) => {
    const lines = linesOf(text);
    if (lines.length === 0) return cleared(setting);
    return setting.type === 'textList' ? lines : Object.fromEntries(lines.map(pairOf));
  };
  const lines = asLines(value);
  // What is being typed stays, empty lines and all, for as long as it means the value.
  const text = toJson(parse(typed)) === toJson(value) ? typed : lines.join('\n');
  const change = (edited: string) => {
    setTyped(edited);
    onChange(parse(edited));
  };
  return (
    <TextField
      {...field}
      wide={setting.type === 'textMap'}
      lines={Math.min(8, Math.max(2, lines.length + 1))}
      value={text}
      placeholder={asLines(setting.default).join('\n')}
      onChange={change}
    />
  );
}

function pairOf(line: string): [string, string] {
  const [name = '', ...rest] = line.split('=');
  return [name.trim(), rest.join('=').trim()];
}
