import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <span class="tile-icon">
        <Icon size={20} />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}
