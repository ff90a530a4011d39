import type { ComponentChildren } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { beginSession, request, type Session } from '../api/client';
import { useAction } from '../api/hooks';
import { Button } from '../ui/Button';
import { CodeBlock } from '../ui/CodeBlock';
import { Form, TextField } from '../ui/Field';
import { Failure } from '../ui/Notice';
import logo from './logo.svg';
import { go, parameter, place } from './router';

export function Gate({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <main class="gate">
      <div class="card stack">
        <img src={logo} alt="" width={44} height={44} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

/** Modal, since a dialog that is open on the hidden page would otherwise keep the keyboard. */
export function SignInAgain() {
  const dialog = useRef<HTMLDialogElement>(null);
  const show = () => dialog.current?.showModal();
  useLayoutEffect(show, []);
  return (
    <dialog ref={dialog} class="whole-screen" aria-label="Sign in" onClose={show}>
      <SignIn lead="Your session has ended. Sign in again to go on where you were." />
    </dialog>
  );
}

export function SignIn({ noUsers = false, lead }: { noUsers?: boolean; lead?: string }) {
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const { run, busy, problem } = useAction();
  const page = place.value.segments[0];
  const token = parameter('token');
  const settingUp = page === 'setup' && token !== '' && noUsers;
  const linkToken = page === 'sign-in' ? token : '';

  useEffect(() => {
    if (linkToken) run(() => enter('/session', { token: linkToken }));
  }, [linkToken, run]);

  if (noUsers && !token) {
    return (
      <Gate title="This hub has no users yet">
        <p>Open the one-time link that it printed when it started. If that is gone, add a user on the hub's machine:</p>
        <CodeBlock label="command" text="tagwell user add NAME --role administrator" />
      </Gate>
    );
  }
  const submit = () =>
    run(() => (settingUp ? enter('/setup', { token, name, password }) : enter('/session', { name, password })));
  return (
    <Gate title={settingUp ? 'Welcome to Tagwell' : 'Sign in to Tagwell'}>
      {settingUp && <p class="muted">Choose a name and a password for the first administrator.</p>}
      {lead && <p class="muted">{lead}</p>}
      <Form onSubmit={submit}>
        <TextField label="Name" value={name} onChange={setName} autocomplete="username" required />
        <TextField
          label="Password"
          type="password"
          value={password}
          onChange={setPassword}
          autocomplete={settingUp ? 'new-password' : 'current-password'}
          required
        />
        <Failure problem={problem} />
        <Button submit primary busy={busy}>
          {settingUp ? 'Create administrator' : 'Sign in'}
        </Button>
      </Form>
    </Gate>
  );
}

async function enter(path: string, body: object): Promise<void> {
  beginSession(await request<Session>('POST', path, body));
  // Takes a one-time token out of the address bar and the browser's history.
  if (['setup', 'sign-in'].includes(place.value.segments[0] ?? '')) go('#/', { replace: true });
}
