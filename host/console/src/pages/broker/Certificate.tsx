import { ClipboardPaste, Download } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { apiUrl, request } from '../../api/client';
import { useGet } from '../../api/hooks';
import { Time } from '../../ui/Badge';
import { LinkButton } from '../../ui/Button';
import { DialogButton, DialogForm } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Await } from '../../ui/Notice';
import { Card } from '../../ui/Page';

interface InService {
  subject: string;
  names: string[];
  expires: string;
  selfIssued: boolean;
}

export function Certificate() {
  const loaded = useGet<InService>('/tls', { every: 3000 });
  const actions = (
    <>
      {loaded.data?.selfIssued && (
        <LinkButton icon={Download} download="" href={apiUrl('/tls/ca.crt')}>
          CA certificate for devices
        </LinkButton>
      )}
      <DialogButton icon={ClipboardPaste} dialog={(close) => <PasteDialog close={close} />}>
        Paste a certificate
      </DialogButton>
    </>
  );
  return (
    <Card title="Certificate" actions={actions}>
      {loaded.problem?.status === 404 ? (
        <p class="muted">None is in service. Turn TLS on below, or paste a certificate of your own.</p>
      ) : (
        <Await loaded={loaded}>
          {({ subject, selfIssued, names, expires }) => (
            <dl class="facts">
              <dt>Subject</dt>
              <dd>{subject}</dd>
              <dt>Issuer</dt>
              <dd>{selfIssued ? "The hub's own authority" : 'An authority of yours'}</dd>
              <dt>Covers</dt>
              <dd>{names.join(', ')}</dd>
              <dt>Expires</dt>
              <dd>
                <Time at={expires} />
              </dd>
            </dl>
          )}
        </Await>
      )}
    </Card>
  );
}

function PasteDialog({ close }: { close: () => void }) {
  const [certificate, setCertificate] = useState('');
  const [key, setKey] = useState('');
  return (
    <DialogForm
      title="Paste a certificate"
      verb="Check and use it"
      close={close}
      submit={() => request('PUT', '/tls/certificate', { certificate, key })}
    >
      <TextField
        label="Certificate chain"
        required
        lines={6}
        value={certificate}
        onChange={setCertificate}
        placeholder="-----BEGIN CERTIFICATE-----"
        help="PEM, the hub's own first."
      />
      <TextField
        label="Private key"
        required
        lines={4}
        value={key}
        onChange={setKey}
        help="PEM, not encrypted. It is never shown again."
      />
    </DialogForm>
  );
}
