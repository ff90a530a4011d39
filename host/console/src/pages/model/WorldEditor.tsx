import { Trash2 } from 'lucide-preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Fault, mayEdit, request } from '../../api/client';
import { useAction, useLoad } from '../../api/hooks';
import { type World, worldPath } from '../../api/model';
import { go } from '../../app/router';
import { SaveBar } from '../../forms/SaveBar';
import { ConfirmButton } from '../../ui/Dialog';
import { Form } from '../../ui/Field';
import { Await, Notice } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { linesOfPaths, readWorld } from './worldText';

const LINE_PIXELS = 20;
const FAULTS_MARKED = 50;

export function WorldEditor({ name, world }: { name: string; world?: World }) {
  const loaded = useLoad(`${name} ${world?.generation} ${world?.faults.length}`, (abort) => readWorld(name, abort), {
    keep: true,
  });
  const [edit, setEdit] = useState<{ text: string; base: string }>();
  const saving = useAction();
  const remove = async () => {
    await request('DELETE', worldPath(name));
    go('#/model');
  };
  const actions = world && mayEdit() && (
    <ConfirmButton
      danger
      icon={Trash2}
      title={`Delete ${name}?`}
      verb="Delete"
      consequence="Its file is deleted, and subscriptions to its types wait until they exist again. History is not touched."
      action={remove}
    >
      Delete world
    </ConfirmButton>
  );
  return (
    <Await loaded={loaded}>
      {(stored) => {
        const text = edit?.text ?? stored;
        const save = async () => {
          await request('PUT', worldPath(name), text);
          setEdit((now) => ({ text: now?.text ?? text, base: text }));
        };
        const edited = edit !== undefined && edit.text !== edit.base;
        if (edit && !edited && edit.text === stored) setEdit(undefined);
        return (
          <Form onSubmit={() => saving.run(save)}>
            <Card
              title={world?.file ?? `config/model/${name}.json`}
              lead={world?.generation && `Generation ${world.generation} is in force.`}
              actions={actions}
            >
              {edited && edit.base !== stored && (
                <Notice tone="warn">
                  Someone else has changed this file since you began. Saving replaces their version.
                </Notice>
              )}
              <Editor
                text={text}
                faults={saving.problem?.faults ?? (edited ? [] : (world?.faults ?? []))}
                onChange={(typed) => setEdit({ text: typed, base: edit?.base ?? stored })}
              />
            </Card>
            {mayEdit() && <SaveBar saving={saving} edited={edited} discard={() => setEdit(undefined)} />}
          </Form>
        );
      }}
    </Await>
  );
}

function Editor({ text, faults, onChange }: { text: string; faults: Fault[]; onChange: (text: string) => void }) {
  const scroller = useRef<HTMLDivElement>(null);
  const lineCount = text.split('\n').length;
  const numbers = useMemo(() => Array.from({ length: lineCount }, (_, index) => index + 1).join('\n'), [lineCount]);
  const marked = faults.slice(0, FAULTS_MARKED);
  const lines = linesOfPaths(
    text,
    marked.map(({ path }) => path),
  );
  const said = marked.map(({ detail }) => detail).join();

  // biome-ignore lint/correctness/useExhaustiveDependencies: for new faults, and not while one is being mended.
  useEffect(() => {
    if (lines[0]) scroller.current?.scrollTo({ top: (lines[0] - 5) * LINE_PIXELS });
  }, [said]);

  return (
    <div ref={scroller} class="editor" style={{ lineHeight: `${LINE_PIXELS}px` }}>
      <pre aria-hidden="true">{numbers}</pre>
      {[...new Set(lines)].map((line) => (
        <div key={line} class="fault" style={{ top: `${(line - 1) * LINE_PIXELS}px` }}>
          <span>{marked.flatMap(({ detail }, index) => (lines[index] === line ? [detail] : [])).join('. ')}</span>
        </div>
      ))}
      <textarea
        aria-label="The model's file"
        aria-invalid={faults.length > 0}
        readOnly={!mayEdit()}
        spellcheck={false}
        wrap="off"
        rows={lineCount + 1}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}
