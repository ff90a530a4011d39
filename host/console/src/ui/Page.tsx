import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  parent?: { title: string; href: string };
  actions?: ComponentChildren;
  wide?: boolean;
  children?: ComponentChildren;
}

export function Page({ title, lead, parent, actions, wide, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Tagwell`;
  }, [title]);
  return (
    <div class={wide ? 'page wide' : 'page'}>
      <div class="heading">
        <div>
          {parent && (
            <a class="crumb" href={parent.href}>
              ‹ {parent.title}
            </a>
          )}
          <h1>{title}</h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        <div class="row">{actions}</div>
      </div>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, lead, actions, children }: CardProps) {
  return (
    <section class="card stack" aria-label={title}>
      {title && (
        <div class="heading">
          <div>
            <h2>{title}</h2>
            {lead && <div class="lead">{lead}</div>}
          </div>
          <div class="row">{actions}</div>
        </div>
      )}
      {children}
    </section>
  );
}

export function Stat({ label, value, note }: { label: string; value: ComponentChildren; note?: ComponentChildren }) {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd>{value}</dd>
      {note && <dd class="note">{note}</dd>}
    </div>
  );
}
