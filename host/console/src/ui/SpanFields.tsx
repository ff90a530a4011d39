import { useState } from 'preact/hooks';
import { TextField } from './Field';
import { localTime } from './format';

/** Two times, typed in the browser's zone. */
export function useSpanInput(initial: { from: number; to: number }) {
  const [from, setFrom] = useState(localTime(initial.from).replace(' ', 'T'));
  const [to, setTo] = useState(localTime(initial.to).replace(' ', 'T'));
  const read = () => {
    if (!(Date.parse(from) < Date.parse(to))) throw new Error('Give both times, the earlier one first.');
    return { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
  };
  return { from, setFrom, to, setTo, read };
}

export function SpanFields({ input }: { input: ReturnType<typeof useSpanInput> }) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <div class="fields">
      <TextField label="From" type="datetime-local" value={input.from} onChange={input.setFrom} help={`In ${zone}.`} />
      <TextField label="To" type="datetime-local" value={input.to} onChange={input.setTo} />
    </div>
  );
}
