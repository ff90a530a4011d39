import { withQuery } from '../../api/client';
import { useGet, useSettled } from '../../api/hooks';
import type { JsonObject } from '../../api/json';
import type { Instance, ModelType, Property, World } from '../../api/model';
import { textIn } from '../../forms/settings';
import type { Option } from '../../ui/Field';

interface Picks {
  suggestions: Record<string, Option[]>;
  properties: Property[];
}

/** What a subscription's keys may name, from the model and the topics seen. */
export function useModelPicks(subscription: JsonObject, byTopic: boolean): Picks {
  const branch = useSettled(textIn(subscription, 'Branch'));
  const domain = useSettled(textIn(subscription, 'Domain'));
  const typed = useSettled(textIn(subscription, 'TopicFilter'));
  const inWorld = (path: string, limit?: number) => (byTopic ? null : withQuery(path, { branch, domain, limit }));
  const worlds = useGet<{ worlds: World[] }>(byTopic ? null : '/model').data?.worlds ?? [];
  const types = useGet<{ types: ModelType[] }>(inWorld('/model/types')).data?.types ?? [];
  const instances = useGet<{ instances: Instance[] }>(inWorld('/model/instances', 500)).data?.instances ?? [];
  const parent = typed.slice(0, Math.max(0, typed.lastIndexOf('/')));
  const tree = useGet<{ nodes: { path: string; children: number }[] }>(
    byTopic && !/[+#]/.test(parent) ? withQuery('/topics/tree', { branch: parent, limit: 100 }) : null,
  );

  const instanceType = instances.find(({ uri }) => uri === textIn(subscription, 'InstanceUri'))?.type;
  const properties =
    types.find(({ uri }) => uri === (textIn(subscription, 'TypeUri') || instanceType))?.properties ?? [];
  const byUri = (named: { uri: string; label?: string }[]) => named.map(({ uri, label }) => ({ value: uri, label }));
  const distinct = (names: string[]) => [...new Set(names)].map((value) => ({ value }));
  return {
    properties,
    suggestions: {
      Branch: distinct(worlds.map((world) => world.branch)),
      Domain: distinct(worlds.map((world) => world.domain)),
      TypeUri: byUri(types),
      InstanceUri: byUri(instances),
      PropertyUri: byUri(properties),
      TopicFilter: distinct([
        '#',
        ...(tree.data?.nodes.map(({ path, children }) => (children ? `${path}/#` : path)) ?? []),
      ]),
    },
  };
}
