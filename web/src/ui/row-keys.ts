import { useKeys } from './keys.ts';

function focusRow(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const focused = rows.findIndex((row) => row === document.activeElement);
  rows[Math.max(focused + step, 0)]?.focus();
}

/** J and K move the focus among the elements that are marked `data-row`. */
export function useRowKeys(): void {
  useKeys({ j: () => focusRow(1), k: () => focusRow(-1) });
}
