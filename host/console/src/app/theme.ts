import { computed, effect, signal } from '@preact/signals';

const KEY = 'tagwell.theme';
const preference = matchMedia('(prefers-color-scheme: dark)');
const systemDark = signal(preference.matches);
const chosen = signal(localStorage.getItem(KEY));
preference.addEventListener('change', () => {
  systemDark.value = preference.matches;
});

export const dark = computed(() => (chosen.value ? chosen.value === 'dark' : systemDark.value));

effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
});

/** Choosing what the system has goes back to following it. */
export function toggleTheme(): void {
  const wantDark = !dark.value;
  chosen.value = wantDark === systemDark.value ? null : wantDark ? 'dark' : 'light';
  if (chosen.value) localStorage.setItem(KEY, chosen.value);
  else localStorage.removeItem(KEY);
}
