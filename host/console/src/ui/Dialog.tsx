import { Trash2 } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../api/hooks';
import { Button, type ButtonLook } from './Button';
import { Form } from './Field';
import { Failure } from './Notice';

interface DialogProps {
  title: string;
  close: () => void;
  children?: ComponentChildren;
}

export function Dialog({ title, close, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = dialog.current;
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class="stack"
      aria-labelledby={id}
      // One that has given way to its result closes too, after it has left the page.
      onClose={(event) => event.currentTarget.isConnected && close()}
    >
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

/** A dialog with nothing left to decide. */
export function DoneDialog({ children, ...dialog }: DialogProps) {
  return (
    <Dialog {...dialog}>
      {children}
      <div class="row end">
        <Button primary onClick={dialog.close}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

interface DialogFormProps extends DialogProps {
  verb: string;
  danger?: boolean;
  /** For a form whose result is shown in its place. */
  staysOpen?: boolean;
  submit: () => Promise<unknown>;
}

export function DialogForm({ verb, danger, staysOpen, submit, children, ...dialog }: DialogFormProps) {
  const { run, busy, problem } = useAction();
  const send = async () => {
    await submit();
    if (!staysOpen) dialog.close();
  };
  return (
    <Dialog {...dialog}>
      <Form onSubmit={() => run(send)}>
        {children}
        <Failure problem={problem} />
        <div class="row end">
          <Button onClick={dialog.close}>Cancel</Button>
          <Button submit primary danger={danger} busy={busy}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

export function DialogButton({ dialog, ...look }: ButtonLook & { dialog: (close: () => void) => ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...look} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

interface ConfirmProps extends ButtonLook {
  title: string;
  verb: string;
  consequence: string;
  action: () => Promise<unknown>;
}

/** Asks first, and says what will be lost. */
export function ConfirmButton({ title, verb, consequence, action, ...look }: ConfirmProps) {
  return (
    <DialogButton
      {...look}
      dialog={(close) => (
        <DialogForm title={title} verb={verb} danger close={close} submit={action}>
          <p>{consequence}</p>
        </DialogForm>
      )}
    />
  );
}

interface RemoveProps extends Pick<ConfirmProps, 'consequence' | 'action'> {
  name: string;
  verb?: string;
}

/** The bin at the end of a table's row. */
export function RemoveButton({ name, verb = 'Delete', ...confirm }: RemoveProps) {
  return (
    <ConfirmButton quiet icon={Trash2} label={`${verb} ${name}`} title={`${verb} ${name}?`} verb={verb} {...confirm} />
  );
}
