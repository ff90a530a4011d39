import { KeyRound, LogOut, Moon, Sun } from 'lucide-preact';
import { Fragment } from 'preact';
import { useState } from 'preact/hooks';
import { beginSession, request, type Session, session } from '../api/client';
import { useAction } from '../api/hooks';
import { status } from '../api/status';
import { concernsOf } from '../pages/overview/concerns';
import { Button } from '../ui/Button';
import { DialogButton, DialogForm } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { Failure } from '../ui/Notice';
import logo from './logo.svg';
import type { PageEntry } from './pages';
import { dark, toggleTheme } from './theme';

export function Brand() {
  const name = status.value?.host.name;
  return (
    <a class="brand" href="#/">
      <img src={logo} alt="" width={28} height={28} />
      <span>{name ?? 'Tagwell'}</span>
    </a>
  );
}

export function Sidebar({ user, menu, current }: { user: Session['user']; menu: PageEntry[]; current?: PageEntry }) {
  const signOut = useAction();
  const faults = status.value ? concernsOf(status.value).filter((concern) => concern.tone === 'bad') : [];
  const leave = async () => {
    await request('DELETE', '/session');
    session.value = null;
  };
  return (
    <aside class="sidebar">
      <Brand />
      <nav aria-label="Pages">
        {menu.map((page, index) => (
          <Fragment key={page.segment}>
            {page.section !== (menu[index - 1]?.section ?? '') && <div class="nav-section">{page.section}</div>}
            <a href={`#/${page.segment}`} aria-current={page === current ? 'page' : undefined}>
              <page.icon size={17} />
              {page.title}
              {faults.some((fault) => fault.link.split(/[/?]/)[1] === page.segment) && (
                <span class="dot bad" role="img" aria-label="needs attention" />
              )}
            </a>
          </Fragment>
        ))}
      </nav>
      <Failure problem={signOut.problem} />
      <div class="account">
        <div class="who">
          <strong>{user.name}</strong>
          <span class="muted">{[user.role, user.workspace].filter(Boolean).join(' in ')}</span>
        </div>
        <Button
          quiet
          icon={dark.value ? Sun : Moon}
          label={dark.value ? 'Light theme' : 'Dark theme'}
          onClick={toggleTheme}
        />
        <DialogButton
          quiet
          icon={KeyRound}
          label="Change password"
          dialog={(close) => <ChangePassword close={close} />}
        />
        <Button quiet icon={LogOut} label="Sign out" onClick={() => signOut.run(leave)} />
      </div>
    </aside>
  );
}

function ChangePassword({ close }: { close: () => void }) {
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  return (
    <DialogForm
      title="Change your password"
      verb="Change password"
      close={close}
      submit={async () => beginSession(await request('POST', '/session/password', { current, password }))}
    >
      <TextField
        label="Current password"
        type="password"
        autocomplete="current-password"
        value={current}
        onChange={setCurrent}
      />
      <TextField
        label="New password"
        type="password"
        autocomplete="new-password"
        value={password}
        onChange={setPassword}
        required
      />
    </DialogForm>
  );
}
