import { useContext } from 'preact/hooks';
import type { JsonObject } from '../api/json';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { FormContext } from './context';
import { sameName, withValue } from './settings';

/** A key that was misspelt in the file has no field, and would otherwise block every save. */
export function StrayKeys({
  known,
  value,
  onChange,
}: {
  known: string[];
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}) {
  const { readOnly } = useContext(FormContext);
  const strays = Object.keys(value).filter((key) => !known.some((name) => sameName(name, key)));
  return (
    <>
      {strays.map((key) => (
        <Notice
          key={key}
          tone="warn"
          action={!readOnly && <Button onClick={() => onChange(withValue(value, key, undefined))}>Remove it</Button>}
        >
          The file also has <code>{key}</code>, which is no setting of this form.
        </Notice>
      ))}
    </>
  );
}
