import { LoaderCircle, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useAction } from '../api/hooks';

export interface ButtonLook {
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  primary?: boolean;
  danger?: boolean;
  quiet?: boolean;
  children?: ComponentChildren;
}

function classOf({ primary, danger, quiet, children }: ButtonLook): string {
  return ['button', primary && 'primary', danger && 'danger', quiet && 'quiet', !children && 'icon-only']
    .filter(Boolean)
    .join(' ');
}

interface ButtonProps extends ButtonLook {
  onClick?: () => void;
  submit?: boolean;
  busy?: boolean;
  disabled?: boolean;
  pressed?: boolean;
  expanded?: boolean;
}

export function Button(props: ButtonProps) {
  const { label, busy, children } = props;
  const Icon = busy ? LoaderCircle : props.icon;
  return (
    <button
      type={props.submit ? 'submit' : 'button'}
      class={classOf(props)}
      aria-label={label}
      title={label}
      aria-busy={busy}
      aria-pressed={props.pressed}
      aria-expanded={props.expanded}
      disabled={props.disabled}
      // Disabling a busy button would drop the keyboard's focus.
      // The second half of a double click must not confirm a question that the first has only just raised.
      onClick={(event) => (busy || (props.danger && event.detail > 1) ? event.preventDefault() : props.onClick?.())}
    >
      {Icon && <Icon size={15} />}
      {children}
    </button>
  );
}

export function LinkButton(props: ButtonLook & { href: string; download?: string }) {
  return (
    <a class={classOf(props)} href={props.href} download={props.download} aria-label={props.label} title={props.label}>
      {props.icon && <props.icon size={15} />}
      {props.children}
    </a>
  );
}

/** Does one request, and says beside itself how that went. */
export function ActionButton({
  action,
  done,
  ...look
}: ButtonLook & { action: () => Promise<unknown>; done?: string }) {
  const { run, busy, problem, succeeded } = useAction();
  return (
    <>
      <Button {...look} busy={busy} onClick={() => run(action)} />
      {problem && (
        <span class="error-text" role="alert">
          {problem.message}
        </span>
      )}
      {done && succeeded && (
        <span class="muted" role="status">
          {done}
        </span>
      )}
    </>
  );
}
