import type { Problem } from '../../api/client';
import { type Json, toJson } from '../../api/json';
import { plural, words } from '../../ui/format';
import { Notice } from '../../ui/Notice';

export interface SubscriptionPreview {
  name: string;
  error: string | null;
  warnings: string[];
  instances: number;
  rows: { instanceUri: string; held: string | null; addresses: Record<string, string>; payload: Json }[];
}

export function Preview({ preview, problem }: { preview?: SubscriptionPreview; problem?: Problem }) {
  const missing = problem?.faults.map(({ path, detail }) => `${words(path.split(':').at(-1) ?? '')}: ${detail}`);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div class="preview stack" tabIndex={0}>
      <h3>Live preview {preview && <span class="muted">· {plural(preview.instances, 'instance')}</span>}</h3>
      {problem && (
        <p class="muted">{`Rows appear here once the form is complete.\n${missing?.join('\n') || problem.message}`}</p>
      )}
      {preview?.error && <Notice tone="bad">{preview.error}</Notice>}
      {preview?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {preview?.rows.length === 0 && !preview.error && (
        <p class="muted">Nothing matches yet. Rows are sent as soon as something does.</p>
      )}
      {preview?.rows.map(({ instanceUri, held, addresses, payload }) => (
        <div key={instanceUri}>
          {held && <Notice tone="warn">Held: {held}</Notice>}
          {Object.entries(addresses).map(([key, address]) => (
            <div key={key}>
              <span class="muted">{words(key)}</span> <strong>{address}</strong>
            </div>
          ))}
          <pre>{toJson(payload, 2)}</pre>
        </div>
      ))}
    </div>
  );
}
