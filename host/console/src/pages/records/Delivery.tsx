import { useState } from 'preact/hooks';
import { mayEdit, request, route } from '../../api/client';
import type { JsonObject } from '../../api/json';
import { type DestinationStatus, destinationRate, type SubscriptionStatus, status } from '../../api/status';
import { go, hrefWith } from '../../app/router';
import { objectIn, sameName, textIn } from '../../forms/settings';
import { Badge, Time } from '../../ui/Badge';
import { ActionButton } from '../../ui/Button';
import { ConfirmButton, DialogButton, DialogForm } from '../../ui/Dialog';
import { SelectField } from '../../ui/Field';
import { count, duration, localTime, plural, rate } from '../../ui/format';
import { Card, Stat } from '../../ui/Page';
import { Table } from '../../ui/Table';

export function Delivery({ destination, config }: { destination: DestinationStatus; config?: JsonObject }) {
  const { id, backlog, backlogAge, deadLetters } = destination;
  const settingsOf = (name: string) => objectIn(config, 'Subscriptions')[name];
  const selection = ({ name }: SubscriptionStatus) =>
    ['TopicFilter', 'TypeUri', 'InstanceUri', 'PropertyUri']
      .map((key) => textIn(settingsOf(name), key))
      .filter(Boolean)
      .join(' · ');
  return (
    <>
      <Card title="Delivery">
        <dl class="stats">
          <Stat
            label="Rows now"
            value={rate(destinationRate(id))}
            note={
              <>
                Last: <Time at={destination.lastDelivery} relative />
              </>
            }
          />
          <Stat label="Delivered" value={count(destination.deliveredRows)} note="Rows since the hub started" />
          <Stat
            label="Backlog"
            value={count(backlog)}
            note={backlog ? `Messages on disk, the oldest ${duration(backlogAge ?? 0)} old` : 'Nothing is waiting'}
          />
          <Stat label="Held" value={count(destination.heldRows)} note="Rows with no address yet" />
          <Stat
            label="Dead letters"
            value={count(deadLetters)}
            note={deadLetters ? <a href={hrefWith({ tab: 'dead-letters' })}>See why</a> : 'Rows that it refused'}
          />
          <Stat label="Dropped" value={count(destination.droppedBatches)} note="Past a limit that you set" />
        </dl>
      </Card>
      <Card title="Subscriptions">
        <Table
          label="Subscriptions"
          rows={destination.subscriptions}
          keyOf={({ name }) => name}
          empty={
            <p class="muted">
              It is sent nothing until it has a subscription. <a href={hrefWith({ tab: 'settings' })}>Add one</a>.
            </p>
          }
          columns={[
            { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
            {
              title: 'Sends',
              kind: 'prose',
              cell: (it) => (
                <>
                  {it.orphaned ? <Badge tone="warn">No longer in the settings</Badge> : <code>{selection(it)}</code>}
                  {it.error && <div class="error-text">{it.error}</div>}
                  {it.gap && <div class="help">{`Skipped ${localTime(it.gap.from)} to ${localTime(it.gap.to)}.`}</div>}
                </>
              ),
            },
            { title: 'Backlog', kind: 'number', cell: (it) => count(it.backlog) },
            { title: 'Oldest', kind: 'number', cell: (it) => (it.backlog ? duration(it.backlogAge ?? 0) : '–') },
            { title: 'Held', kind: 'number', cell: (it) => count(it.heldRows) },
            { title: 'Dead letters', kind: 'number', cell: (it) => count(it.deadLetters) },
            mayEdit() && {
              title: 'Actions',
              kind: 'actions',
              cell: (it) => (
                <Remedies
                  id={id}
                  subscription={it}
                  describes={sameName(textIn(settingsOf(it.name), 'Mode'), 'TypeDescription')}
                />
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}

function Remedies({
  id,
  subscription,
  describes,
}: {
  id: string;
  subscription: SubscriptionStatus;
  describes: boolean;
}) {
  const { name, gap, orphaned, backlog, heldRows, deadLetters } = subscription;
  const orphan = route`/destinations/${id}/orphans/${name}`;
  const fillGap = async () => {
    await request('POST', route`/destinations/${id}/subscriptions/backfill`, gap);
    go(hrefWith({ tab: 'backfill' }));
  };
  return (
    <>
      {gap && <ActionButton action={fillGap}>Fill the gap</ActionButton>}
      {describes && (
        <ActionButton
          done="Queued."
          action={() =>
            request('POST', route`/destinations/${id}/subscriptions/resend-description`, { subscriptionName: name })
          }
        >
          Resend
        </ActionButton>
      )}
      {orphaned && (
        <>
          <DialogButton dialog={(close) => <GiveDialog id={id} orphan={orphan} close={close} />}>Give to…</DialogButton>
          <ConfirmButton
            danger
            title={`Discard the backlog of ${name}?`}
            verb="Discard"
            consequence={`${plural(backlog, 'message')}, ${plural(heldRows, 'held row')} and ${plural(deadLetters, 'dead letter')} will never be sent. Their samples stay in history.`}
            action={() => request('DELETE', orphan)}
          >
            Discard
          </ConfirmButton>
        </>
      )}
    </>
  );
}

function GiveDialog({ id: own, orphan, close }: { id: string; orphan: string; close: () => void }) {
  const ownFirst = status.value?.destinations.toSorted((a, b) => Number(b.id === own) - Number(a.id === own)) ?? [];
  const options = ownFirst.flatMap(({ id, name, subscriptions }) =>
    subscriptions
      .filter(({ orphaned }) => !orphaned)
      .map((it) => ({
        value: JSON.stringify({ destination: id, subscription: it.name }),
        label: `${it.name} of ${name}`,
      })),
  );
  const [heir, setHeir] = useState(options[0]?.value);
  return (
    <DialogForm
      title="Give this backlog to another subscription"
      verb="Give"
      close={close}
      submit={async () => {
        if (!heir) throw new Error('There is no subscription to take it. Add one first.');
        await request('POST', `${orphan}/give`, heir);
      }}
    >
      <SelectField label="Subscription" value={heir ?? ''} options={options} onChange={setHeir} />
    </DialogForm>
  );
}
