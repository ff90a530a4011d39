import { useState } from 'preact/hooks';
import { request, withQuery } from '../../api/client';
import { useGet } from '../../api/hooks';
import { go, href, parameter } from '../../app/router';
import { DialogForm, DoneDialog } from '../../ui/Dialog';
import { FileField, TextField } from '../../ui/Field';
import { count, localTime, plural } from '../../ui/format';
import { Notice } from '../../ui/Notice';

interface Imported {
  samples: number;
  added: number;
  series: number;
  topics: string[];
  notes: string[];
  from: string | null;
  to: string | null;
}

const FIELDS_BY_FLAG: Record<string, string> = {
  '--topic': 'Topic',
  '--time-zone': 'Time zone',
  '--date-format': 'Date format',
  '--encoding': 'Encoding',
  '--decimal': 'Decimal mark',
};

/** The hub names the flags of its command line, and this form has a field for each. */
function rethrowForForm({ message }: Error): never {
  throw new Error(
    message.replace(/(?<= )--[a-z-]+/g, (flag) => (FIELDS_BY_FLAG[flag] ? `“${FIELDS_BY_FLAG[flag]}”` : flag)),
  );
}

export function ImportDialog({ close }: { close: () => void }) {
  const [file, setFile] = useState<File>();
  const [options, setOptions] = useState({
    topic: parameter('topic'),
    timeZone: '',
    dateFormat: '',
    encoding: '',
    decimal: '',
  });
  const [result, setResult] = useState<Imported>();
  const bind = (key: keyof typeof options) => ({
    value: options[key],
    onChange: (text: string) => setOptions({ ...options, [key]: text }),
  });

  if (result) {
    const { samples, added, series, topics, notes, from, to } = result;
    const show = () => {
      close();
      go(href('/explorer', { topic: topics[0], from, to: to && new Date(Date.parse(to) + 1).toISOString() }));
    };
    return (
      <DoneDialog title="Imported" close={show}>
        <p>
          {plural(samples, 'sample')} of {count(series)} series
          {from && to && `, from ${localTime(from)} to ${localTime(to)}`}. They reach destinations only by a backfill.
        </p>
        {added < samples && <p>History had {count(samples - added)} of them already.</p>}
        {notes.map((note) => (
          <Notice key={note} tone="idle">
            {note}
          </Notice>
        ))}
      </DoneDialog>
    );
  }
  const submit = () =>
    request<Imported>('POST', withQuery('/history/import', options), file).then(setResult, rethrowForForm);
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')].map((value) => ({ value }));
  return (
    <DialogForm title="Import history" verb="Import" staysOpen close={close} submit={submit}>
      <FileField
        label="CSV file"
        accept=".csv,.tsv,.txt"
        onChange={setFile}
        help="A column for each field, or a line for each sample. A faulty file imports nothing."
      />
      <div class="fields">
        <TextField
          label="Topic"
          {...bind('topic')}
          placeholder="plant/line1/oven"
          help="Where the file's columns go."
        />
        <TextField label="Time zone" {...bind('timeZone')} suggestions={zones} help="For times with no offset." />
        <TextField label="Date format" {...bind('dateFormat')} help="Only if the dates are ambiguous." />
        <TextField
          label="Encoding"
          {...bind('encoding')}
          placeholder="UTF-8"
          suggestions={[{ value: 'windows-1252' }, { value: 'UTF-16' }]}
        />
        <TextField
          label="Decimal mark"
          {...bind('decimal')}
          suggestions={[{ value: 'point' }, { value: 'comma' }]}
          help="Only if the numbers are ambiguous."
        />
      </div>
      <Progress />
    </DialogForm>
  );
}

function Progress() {
  const [running] =
    useGet<{ imports: { phase: string; percent: number | null }[] }>('/history/import', { every: 1000 }).data
      ?.imports ?? [];
  return running ? <progress aria-label={running.phase} max={100} value={running.percent ?? undefined} /> : null;
}
