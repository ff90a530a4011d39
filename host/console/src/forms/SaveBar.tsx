import type { ComponentChildren } from 'preact';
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
  /** Shown above the buttons. */
  outcome?: ComponentChildren;
  children?: ComponentChildren;
}

/** Stays in view at the foot of a form, with whatever kept it from being saved. */
export function SaveBar({ saving, edited, verb = 'Save', discard, outcome, children }: SaveBarProps) {
  useUnsavedWarning(edited);
  const { problem } = saving;
  const faults = problem?.faults.map(({ path, detail }) =>
    [path.replace(/^config:/, ''), detail].filter(Boolean).join(': '),
  );
  return (
    <div class="save-bar stack" data-edited={edited}>
      {problem && <Notice tone="bad">Not saved. {faults?.join('\n') || problem.message}</Notice>}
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
          {edited && discard && (
            <Button
              onClick={() => {
                saving.reset();
                discard();
              }}
            >
              Undo edits
            </Button>
          )}
          <Button submit primary busy={saving.busy}>
            {verb}
          </Button>
        </div>
      </div>
    </div>
  );
}
