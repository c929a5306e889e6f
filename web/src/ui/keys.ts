import { useEffect, useEffectEvent } from 'react';

/** What browsers report for a key that an input method has taken. */
const IME_KEY_CODE = 229;

/**
 * Keys that belong to an input method stop here, before any field, form, dialog or shortcut sees
 * them. Safari ends the composition first, so its confirming Enter is known only by its key code.
 */
export function guardComposition(): void {
  const guard = (event: KeyboardEvent) => {
    // oxlint-disable-next-line typescript/no-deprecated -- Nothing else tells Safari's Enter apart.
    if (!event.isComposing && event.keyCode !== IME_KEY_CODE) return;
    event.stopImmediatePropagation();
    if (event.key === 'Enter') event.preventDefault();
  };
  window.addEventListener('keydown', guard, { capture: true });
}

export const modifierKey = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

function isWithin(event: KeyboardEvent, selector: string): boolean {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

export function isTyping(event: KeyboardEvent): boolean {
  return isWithin(event, 'input:not([type=checkbox]), textarea, [contenteditable=true]');
}

/**
 * Binds keys while the component is on show: `c`, `Escape`, `mod+k`, `shift+ArrowUp`. Plain keys wait while the
 * person is typing, or is in a menu or dialog.
 */
export function useKeys(
  bindings: Record<string, (() => void) | false>,
  { unless }: { unless?: (event: KeyboardEvent) => boolean } = {},
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const hasModifier = event.metaKey || event.ctrlKey;
    const key = hasModifier ? `mod+${event.key}` : event.key;
    const action = (event.shiftKey && bindings[`shift+${key}`]) || bindings[key];
    if (!action || event.altKey || event.defaultPrevented || unless?.(event)) return;
    const isInField = event.key !== 'Escape' && (isTyping(event) || isWithin(event, 'select'));
    if (!hasModifier && (isInField || isWithin(event, '[role=dialog], [role=menu]'))) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
