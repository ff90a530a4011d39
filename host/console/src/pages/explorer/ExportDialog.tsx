import { Download } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { apiUrl, withQuery } from '../../api/client';
import { Button, LinkButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { SelectField } from '../../ui/Field';
import { count, localTime } from '../../ui/format';
import { isoSpan, type Series, type Span } from './series';

const FORMATS = [
  { value: 'csv', label: 'CSV' },
  { value: 'parquet', label: 'Parquet' },
  { value: 'arrow', label: 'Arrow stream' },
];
const LAYOUTS = [
  { value: 'wide', label: 'A column for each series' },
  { value: 'long', label: 'A line for each sample' },
];

export function ExportDialog({ series, span, close }: { series: Series[]; span: Span; close: () => void }) {
  const [format, setFormat] = useState('csv');
  const [layout, setLayout] = useState('wide');
  const [shown] = useState(span);
  const query = {
    topic: series.map(({ topic }) => topic),
    field: series.map(({ field }) => field),
    ...isoSpan(shown),
    format,
    layout,
  };
  return (
    <Dialog title="Export history" close={close}>
      <p>
        Every sample of {count(series.length)} series, from {localTime(shown.from)} to {localTime(shown.to)}.
      </p>
      <div class="fields">
        <SelectField label="Format" value={format} options={FORMATS} onChange={setFormat} />
        <SelectField label="Layout" value={layout} options={LAYOUTS} onChange={setLayout} />
      </div>
      <div class="row end">
        <Button onClick={close}>Close</Button>
        <LinkButton primary icon={Download} download="" href={apiUrl(withQuery('/history', query))}>
          Download
        </LinkButton>
      </div>
    </Dialog>
  );
}
