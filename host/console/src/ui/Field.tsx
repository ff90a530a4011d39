import { Search } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
    onSubmit();
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}

export interface FieldProps {
  label: string;
  help?: ComponentChildren;
  error?: string;
  required?: boolean;
  disabled?: boolean;
  wide?: boolean;
}

interface Wiring {
  id: string;
  disabled?: boolean;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

/** A label, help and error around one control. */
export function Field({
  label,
  help,
  error,
  required,
  disabled,
  wide,
  children,
}: FieldProps & { children: (wiring: Wiring) => ComponentChildren }) {
  const id = useId();
  return (
    <div class={wide ? 'field wide' : 'field'} data-required={required}>
      <label for={id}>{label}</label>
      {children({ id, disabled, 'aria-describedby': `${id}-help`, 'aria-invalid': error !== undefined })}
      <div id={`${id}-help`} class="help">
        {error && <div class="error-text">{error}</div>}
        {help}
      </div>
    </div>
  );
}

export interface Option {
  value: string;
  label?: string;
}

interface TextProps extends FieldProps {
  value: string;
  onChange: (value: string) => void;
  type?: 'password' | 'datetime-local';
  placeholder?: string;
  autocomplete?: string;
  lines?: number;
  /** Typing starts afresh, in place of adding to the value. */
  replaceWhole?: boolean;
  suggestions?: Option[];
  /** The form cannot be sent while this field has an error. */
  blocking?: boolean;
}

export function TextField(props: TextProps) {
  const { value, onChange, type, placeholder, lines, suggestions } = props;
  const selectAll = (event: { currentTarget: { select: () => void } }) =>
    props.replaceWhole && event.currentTarget.select();
  const shared = {
    value,
    placeholder,
    onFocus: selectAll,
    onBeforeInput: selectAll,
    spellcheck: false,
    autocapitalize: 'off' as const,
    'aria-required': props.required,
  };
  return (
    <Field wide={lines !== undefined} {...props}>
      {(wiring) =>
        lines ? (
          <textarea {...wiring} {...shared} rows={lines} onInput={(event) => onChange(event.currentTarget.value)} />
        ) : (
          <>
            <input
              {...wiring}
              {...shared}
              ref={(input) => input?.setCustomValidity((props.blocking && props.error) || '')}
              type={type as 'text'}
              step={type === 'datetime-local' ? 1 : undefined}
              list={(suggestions && `${wiring.id}-list`) as undefined}
              autocomplete={props.autocomplete ?? (type === 'password' ? 'new-password' : 'off')}
              onInput={(event) => onChange(event.currentTarget.value)}
            />
            {suggestions && (
              <datalist id={`${wiring.id}-list`}>
                {suggestions.map((option) => (
                  <option key={option.value} {...option} />
                ))}
              </datalist>
            )}
          </>
        )
      }
    </Field>
  );
}

export function SelectField(
  props: FieldProps & { value: string; options: Option[]; onChange: (value: string) => void },
) {
  return (
    <Field {...props}>
      {(wiring) => (
        <select {...wiring} value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
          {props.options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label ?? value}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField(props: FieldProps & { checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <Field {...props}>
      {(wiring) => (
        <input
          {...wiring}
          type="checkbox"
          checked={props.checked}
          onChange={(event) => props.onChange(event.currentTarget.checked)}
        />
      )}
    </Field>
  );
}

export function FileField(props: FieldProps & { accept: string; onChange: (file?: File) => void }) {
  return (
    <Field {...props}>
      {(wiring) => (
        <input
          {...wiring}
          type="file"
          required
          accept={props.accept}
          onChange={(event) => props.onChange(event.currentTarget.files?.[0])}
        />
      )}
    </Field>
  );
}

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (value: string) => void;
}) {
  return (
    <div class="search">
      <Search size={15} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

/** The entries of a list that was typed one to a line. */
export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
