import { href, hrefWith, parameter, place } from '../app/router';

/** The option that the link's parameter names, or else the first. */
export function chosenOf<T extends string>(name: string, options: Partial<Record<T, string>>): T {
  const keys = Object.keys(options) as T[];
  return keys.find((key) => key === parameter(name)) ?? (keys[0] as T);
}

/** Links, so that every tab has an address. `keep` names the parameters that all of them share. */
export function Tabs({ tabs, keep = [] }: { tabs: Record<string, string>; keep?: string[] }) {
  const kept = Object.fromEntries(keep.map((name) => [name, parameter(name)]));
  return (
    <nav class="tabs" aria-label="Views">
      {Object.entries(tabs).map(([tab, title]) => (
        <a
          key={tab}
          href={href(place.value.path, { ...kept, tab })}
          aria-current={tab === chosenOf('tab', tabs) ? 'page' : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}

interface SegmentsProps {
  label: string;
  name: string;
  options: Record<string, string>;
  chosen: string;
  /** Parameters that a choice makes void. */
  clears?: string[];
}

export function Segments({ label, name, options, chosen, clears = [] }: SegmentsProps) {
  const cleared = Object.fromEntries(clears.map((other) => [other, null]));
  return (
    <nav class="segments" aria-label={label}>
      {Object.entries(options).map(([option, title]) => (
        <a
          key={option}
          href={hrefWith({ ...cleared, [name]: option })}
          aria-current={option === chosen ? 'true' : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}
