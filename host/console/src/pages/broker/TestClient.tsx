import { Pause, Play, Radio, Send } from 'lucide-preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { mayEdit, request, withQuery } from '../../api/client';
import { useAction } from '../../api/hooks';
import { useStream } from '../../api/stream';
import type { Payload } from '../../api/values';
import { parameter, setParameters } from '../../app/router';
import { Badge, Time } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { PayloadExcerpt } from '../../ui/CodeBlock';
import { Empty } from '../../ui/Empty';
import { CheckField, Form, TextField } from '../../ui/Field';
import { plural } from '../../ui/format';
import { Failure } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';

type Message = Payload & { topic: string };

const MESSAGES_KEPT = 50;
const REDRAW_MILLIS = 250;

export function TestClient() {
  const filter = parameter('filter');
  const [typed, setTyped] = useState(filter || '#');
  const checking = useAction();
  const subscribe = async () => {
    // A stream cannot say what is wrong with its filter, and this read can.
    await request('GET', withQuery('/topics', { filter: typed, limit: 1 }));
    setParameters({ filter: typed });
  };
  return (
    <>
      <div class="columns">
        <Card title="Subscribe">
          <Form onSubmit={() => checking.run(subscribe)}>
            <TextField
              label="Topic filter"
              value={typed}
              onChange={setTyped}
              error={checking.problem?.message}
              help="Shows what a subscriber of this broker gets from now on."
            />
            <div>
              <Button submit icon={Radio} busy={checking.busy}>
                Subscribe
              </Button>
            </div>
          </Form>
        </Card>
        {mayEdit() && <Publisher />}
      </div>
      {filter && <Messages key={filter} filter={filter} />}
    </>
  );
}

function Publisher() {
  const [topic, setTopic] = useState('test/value');
  const [payload, setPayload] = useState('{"temperature": 21.5}');
  const [retain, setRetain] = useState(false);
  const { run, busy, problem, succeeded } = useAction();
  return (
    <Card title="Publish">
      <Form onSubmit={() => run(() => request('POST', withQuery('/publish', { topic, retain }), payload))}>
        <TextField label="Topic" value={topic} onChange={setTopic} />
        <TextField label="Payload" lines={2} value={payload} onChange={setPayload} />
        <Failure problem={problem} />
        <div class="row">
          <Button submit icon={Send} busy={busy}>
            Publish
          </Button>
          <CheckField label="Retain" checked={retain} onChange={setRetain} />
          <span role="status">{succeeded && <Badge tone="good">Stored</Badge>}</span>
        </div>
      </Form>
    </Card>
  );
}

function Messages({ filter }: { filter: string }) {
  const [paused, setPaused] = useState(false);
  const arrived = useRef({ total: 0, skipped: 0, latest: [] as (Message & { number: number })[] });
  const [shown, setShown] = useState(arrived.current);
  const state = useStream<{ message: Message; skipped: { count: number } }>(
    paused ? null : withQuery('/live/messages', { filter }),
    {
      message: (message) => {
        const { total, skipped, latest } = arrived.current;
        arrived.current = {
          total: total + 1,
          skipped,
          latest: [{ ...message, number: total }, ...latest.slice(0, MESSAGES_KEPT - 1)],
        };
      },
      skipped: ({ count }) => {
        arrived.current = { ...arrived.current, skipped: arrived.current.skipped + count };
      },
    },
  );
  // Thousands may come in a second.
  useEffect(() => {
    const timer = setInterval(() => setShown(arrived.current), REDRAW_MILLIS);
    return () => clearInterval(timer);
  }, []);

  const doing = paused ? 'Paused' : { open: 'Listening', opening: 'Connecting', lost: 'Reconnecting' }[state];
  const skipped = shown.skipped ? `, and ${plural(shown.skipped, 'more', 'more')} came too fast to show` : '';
  const pause = (
    <Button icon={paused ? Play : Pause} onClick={() => setPaused(!paused)}>
      {paused ? 'Go on' : 'Pause'}
    </Button>
  );
  return (
    <Card
      title={`Messages on ${filter}`}
      lead={`${doing}. ${plural(shown.total, 'message')}${skipped}.`}
      actions={pause}
    >
      <Table
        label="Messages"
        rows={shown.latest}
        keyOf={({ number }) => number}
        empty={<Empty icon={Radio} title="Nothing has arrived yet" />}
        columns={[
          { title: 'Time', cell: ({ time }) => <Time at={time} /> },
          { title: 'Topic', kind: 'prose', cell: ({ topic }) => <strong>{topic}</strong> },
          { title: 'Payload', kind: 'prose', cell: (message) => <PayloadExcerpt {...message} /> },
        ]}
      />
    </Card>
  );
}
