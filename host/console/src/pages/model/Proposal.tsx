import { useState } from 'preact/hooks';
import { exchange, withQuery } from '../../api/client';
import { useAction, useGet, useSettled } from '../../api/hooks';
import { shortName, worldPath } from '../../api/model';
import { go, href, parameter, setParameters } from '../../app/router';
import { Button } from '../../ui/Button';
import { Form, TextField } from '../../ui/Field';
import { plural } from '../../ui/format';
import { Await, Failure } from '../../ui/Notice';
import { Card } from '../../ui/Page';
import { Table } from '../../ui/Table';
import { append, readWorld } from './worldText';

type ProposedProperty = { uri: string; type: string; field?: string };

interface Proposed {
  model: {
    types: { uri: string; label: string; properties: ProposedProperty[] }[];
    patterns: { topic: string; type: string; uri: string }[];
  };
  topics: number;
  skipped: number;
}

const XSD_TYPES = ['double', 'long', 'int', 'unsignedLong', 'decimal', 'boolean', 'string', 'dateTime', 'anyType'].map(
  (name) => `xsd:${name}`,
);

export function Proposal({ name }: { name: string }) {
  const filter = useSettled(parameter('filter'));
  const typeName = useSettled(parameter('name'));
  const typing = filter !== parameter('filter') || typeName !== parameter('name');
  const loaded = useGet<Proposed>(filter ? withQuery('/model/proposal', { filter, type: typeName }) : null);
  // By property URI: another type, or '' to leave the property out.
  const [choices, setChoices] = useState<Record<string, string>>({});
  const { run, busy, problem } = useAction();
  const proposed = loaded.data?.model.types[0];

  const add = async () => {
    if (!proposed || typing) return;
    const properties = proposed.properties
      .map((it) => ({ ...it, type: choices[it.uri] ?? it.type }))
      .filter(({ type }) => type);
    const { value, version } = await readWorld(name);
    const withType = append(value, 'types', { ...proposed, properties });
    const body = loaded.data?.model.patterns.reduce((text, pattern) => append(text, 'patterns', pattern), withType);
    await exchange('PUT', worldPath(name), { body, version });
    go(href('/model', { world: name, type: proposed.uri }));
  };
  const choose = (uri: string, type: string) => setChoices({ ...choices, [uri]: type });
  return (
    <Form onSubmit={() => run(add)}>
      <Card
        title="Make a type from topics"
        lead="Each topic that matches becomes an instance, now and as new ones appear."
      >
        <div class="fields">
          <TextField
            label="Topic filter"
            required
            value={parameter('filter')}
            placeholder="plant/ovens/+"
            help="A + stands for the level that names each instance."
            onChange={(text) => setParameters({ filter: text })}
          />
          <TextField
            label="Type name"
            value={parameter('name')}
            placeholder={proposed?.label}
            onChange={(text) => setParameters({ name: text })}
          />
        </div>
        {filter && (
          <Await loaded={loaded}>
            {({ model, topics, skipped }) => (
              <>
                <p>
                  From {plural(topics, 'topic')}, by the pattern <code>{model.patterns[0]?.topic}</code>.
                  {skipped > 0 && ` ${plural(skipped, 'topic')} with another number of levels will not match.`}
                </p>
                <Table
                  label="Properties"
                  rows={proposed?.properties ?? []}
                  keyOf={({ uri }) => uri}
                  columns={[
                    { title: 'Field', cell: ({ uri, field }) => <strong>{field ?? shortName(uri)}</strong> },
                    { title: 'Property', cell: ({ uri }) => <code>{uri}</code> },
                    {
                      title: 'Type',
                      cell: ({ uri, type }) => (
                        <select
                          aria-label={`Type of ${shortName(uri)}`}
                          value={choices[uri] ?? type}
                          onChange={(event) => choose(uri, event.currentTarget.value)}
                        >
                          {[...new Set([type, ...XSD_TYPES])].map((option) => (
                            <option key={option}>{option}</option>
                          ))}
                          <option value="">Leave it out</option>
                        </select>
                      ),
                    },
                  ]}
                />
                <Failure problem={problem} />
                <div class="row end">
                  <Button submit primary busy={busy} disabled={typing}>
                    Add to {name}
                  </Button>
                </div>
              </>
            )}
          </Await>
        )}
      </Card>
    </Form>
  );
}
