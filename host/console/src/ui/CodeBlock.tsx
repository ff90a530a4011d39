import { Check, Copy } from 'lucide-preact';
import { useRef, useState } from 'preact/hooks';
import type { Payload } from '../api/values';
import { Button } from './Button';
import { bytes } from './format';

export function CodeBlock({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState<string>();
  const block = useRef<HTMLPreElement>(null);
  const copy = async () => {
    // Over plain HTTP from another machine there is no clipboard, and the selection is left to copy by hand.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    await navigator.clipboard?.writeText(text);
    if (navigator.clipboard) setCopied(text);
  };
  return (
    <figure class="code" aria-label={label}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <pre ref={block} tabIndex={0}>
        {text}
      </pre>
      <Button quiet icon={copied === text ? Check : Copy} label={`Copy ${label}`} onClick={copy} />
    </figure>
  );
}

const EXCERPT_CHARACTERS = 160;

/** Text for a table's cell: its start, and all of it on request. */
export function Excerpt({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  if (text.length <= EXCERPT_CHARACTERS) return <code>{text}</code>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{text.slice(0, open ? 40 : EXCERPT_CHARACTERS)}…</code>
      </summary>
      {open && <CodeBlock label="the whole text" text={text} />}
    </details>
  );
}

export function PayloadExcerpt({ payload, encoding, payloadBytes }: Omit<Payload, 'time'>) {
  return (
    <>
      {encoding === 'base64' && <div class="muted">{bytes(payloadBytes)}, in Base64</div>}
      <Excerpt text={payload} />
    </>
  );
}
