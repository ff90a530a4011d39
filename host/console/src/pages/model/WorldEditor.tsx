import { Trash2 } from 'lucide-preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { exchange, type Fault, mayEdit, type Version } from '../../api/client';
import { useAction, useLoad } from '../../api/hooks';
import { type World, worldPath } from '../../api/model';
import { go } from '../../app/router';
import { useBase } from '../../forms/base';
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
  const [edit, setEdit] = useState<string>();
  const stored = loaded.data ?? { value: '', version: undefined };
  const edited = edit !== undefined;
  const text = edit ?? stored.value;
  const base = useBase(stored, () => !edited);
  const saving = useAction();
  const remove = async () => {
    await exchange('DELETE', worldPath(name), { version: stored.version });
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
  const save = () =>
    saving.run(async () => {
      const { version } = await exchange('PUT', worldPath(name), { body: text, version: base.current.version });
      base.current = { value: text, version };
      loaded.put(base.current);
      // What was typed meanwhile is still to be saved.
      setEdit((now) => (now === text ? undefined : now));
    });
  const overwrite = (theirs: Version) => {
    base.current = { value: stored.value, version: theirs };
    save();
  };
  return (
    <Await loaded={loaded}>
      {() => (
        <Form onSubmit={save}>
          <Card
            title={world?.file ?? `config/model/${name}.json`}
            lead={world?.generation && `Generation ${world.generation} is in force.`}
            actions={actions}
          >
            {base.current.value !== stored.value && (
              <Notice tone="warn">Someone else has changed this file since you began.</Notice>
            )}
            <Editor
              text={text}
              faults={saving.problem?.faults ?? (edited ? [] : (world?.faults ?? []))}
              onChange={(typed) => setEdit(typed === stored.value ? undefined : typed)}
            />
          </Card>
          {mayEdit() && (
            <SaveBar saving={saving} edited={edited} discard={() => setEdit(undefined)} overwrite={overwrite} />
          )}
        </Form>
      )}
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
