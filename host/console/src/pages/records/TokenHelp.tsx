import type { Property } from '../../api/model';
import { Table } from '../../ui/Table';

type Token = [token: string, meaning: string];

const OF_TOPICS: Token[] = [
  ['[topic.path]', 'The topic, with its slashes'],
  ['[topic.1]', 'Its first level; [topic.2] is the second'],
  ['[instance.name]', 'Its last level'],
  ['[instance.FIELD]', 'The value of one of its fields'],
];

const OF_INSTANCES: Token[] = [
  ['[instance.@name]', "What follows the last colon of the instance's URI"],
  ['[instance.@label]', 'Its label, or else its name'],
  ['[instance.@uri]', 'Its whole URI'],
  ['[type.name]', "The type's name; also .label and .uri"],
  ['[topic.path]', "The instance's topic"],
];

export function TokenHelp({ byTopic, properties }: { byTopic: boolean; properties: Property[] }) {
  const columns = properties.flatMap(({ uri, name, label, columns: parts }) =>
    parts.map(
      ({ column }): Token => [`[instance.${name}${column.slice(uri.length)}]`, `The value of ${label ?? name}`],
    ),
  );
  const tokens: Token[] = [
    ...(byTopic ? OF_TOPICS : OF_INSTANCES),
    ['[subscription.name]', "This subscription's name"],
    ...columns,
  ];
  return (
    <details class="more">
      <summary>Tokens that an address may hold</summary>
      <Table
        label="Tokens"
        rows={tokens}
        keyOf={([token]) => token}
        columns={[
          { title: 'Token', cell: ([token]) => <code>{token}</code> },
          { title: 'Gives', kind: 'prose', cell: ([, meaning]) => meaning },
        ]}
      />
      <p class="help">A row waits, on disk, until each of its tokens has a value. Write [[ and ]] for brackets.</p>
    </details>
  );
}
