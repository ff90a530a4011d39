import type { ComponentChildren } from 'preact';
import type { Version } from '../api/client';
import type { Action } from '../api/hooks';
import { useUnsavedWarning } from '../app/router';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

interface SaveBarProps {
  saving: Action;
  edited: boolean;
  verb?: string;
  discard?: () => void;
  /** Saves in place of the version that someone else has saved. */
  overwrite: (theirs: Version) => void;
  /** Shown above the buttons. */
  outcome?: ComponentChildren;
  children?: ComponentChildren;
}

/** Stays in view at the foot of a form, with whatever kept it from being saved. */
export function SaveBar({ saving, edited, verb = 'Save', discard, overwrite, outcome, children }: SaveBarProps) {
  useUnsavedWarning(edited);
  const { problem } = saving;
  const faults = problem?.faults.map(({ path, detail }) =>
    [path.replace(/^config:/, ''), detail].filter(Boolean).join(': '),
  );
  const undo = () => {
    saving.reset();
    discard?.();
  };
  const conflict = problem?.isChangedMeanwhile && (
    <>
      <Button onClick={undo}>Reload theirs</Button>
      <Button danger onClick={() => overwrite(problem.version)}>
        Overwrite
      </Button>
    </>
  );
  const reason = conflict
    ? 'Someone else changed this while you were editing. Reload their version and lose your edits, or overwrite it with yours.'
    : faults?.join('\n') || problem?.message;
  return (
    <div class="save-bar stack" data-edited={edited}>
      {problem && (
        <Notice tone="bad" action={conflict}>
          Not saved. {reason}
        </Notice>
      )}
      {outcome}
      <div class="heading">
        <div role="status">
          {edited ? (
            <Badge tone="warn">Not saved yet</Badge>
          ) : saving.succeeded ? (
            <Badge tone="good">Saved and in force</Badge>
          ) : (
            <span class="muted">No changes</span>
          )}
        </div>
        <div class="row">
          {children}
          {edited && discard && <Button onClick={undo}>Undo edits</Button>}
          <Button submit primary busy={saving.busy}>
            {verb}
          </Button>
        </div>
      </div>
    </div>
  );
}
