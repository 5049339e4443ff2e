/** Light or dark: as the system is, until the user chooses. */

import { computed, signal } from "@preact/signals";
import { readPalette } from "../map/palette";

const KEY = "whatif-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** Storage throws where the user has blocked it. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const isDark = signal(false);

function apply(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  isDark.value = dark;
}

export function startTheme(): void {
  const follow = () => {
    const chosen = withStorage((storage) => storage.getItem(KEY));
    apply(chosen ? chosen === "dark" : system.matches);
  };
  system.addEventListener("change", follow);
  follow();
}

export function toggleTheme(): void {
  const dark = !isDark.peek();
  withStorage((storage) =>
    dark === system.matches ? storage.removeItem(KEY) : storage.setItem(KEY, dark ? "dark" : "light"),
  );
  apply(dark);
}

export const palette = computed(() => {
  isDark.value;
  return readPalette();
});
