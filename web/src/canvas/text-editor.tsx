import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import { useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { editing } from './canvas-state.ts';

const PAUSE_MS = 1000;

interface TextEditorProps {
  label: string;
  initial: string;
  isMultiline?: boolean;
  className: string;
  /** Gives null if the text was not saved. */
  onSave: (text: string) => Promise<unknown>;
}

export function useIsEditing(id: string): boolean {
  return useReactiveVar(editing) === id;
}

/**
 * Saves on a pause, when the page is hidden, and when it goes, however that happens: a node that is
 * panned out of view gets no blur.
 */
export function TextEditor({ label, initial, isMultiline, className, onSave }: TextEditorProps) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const [opening] = useState(initial);
  const sent = useRef<string | null>(opening);
  const save = useEffectEvent(async (text: string) => {
    if (text === sent.current) return;
    sent.current = text;
    if ((await onSave(text)) === null) sent.current = null;
  });
  useLayoutEffect(() => {
    const field = ref.current;
    if (!field) return undefined;
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
    const closing = new AbortController();
    const { signal } = closing;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const saveNow = () => void save(field.value);
    const saveSoon = (event: Event) => {
      clearTimeout(timer);
      // An input method's unfinished text is not saved.
      if (!(event instanceof InputEvent && event.isComposing))
        timer = setTimeout(saveNow, PAUSE_MS);
    };
    field.addEventListener('input', saveSoon, { signal });
    field.addEventListener('compositionend', saveSoon, { signal });
    document.addEventListener('visibilitychange', saveNow, { signal });
    return () => {
      clearTimeout(timer);
      closing.abort();
      saveNow();
    };
  }, []);
  return (
    <textarea
      ref={ref}
      aria-label={label}
      placeholder={label}
      defaultValue={opening}
      maxLength={isMultiline ? 50_000 : 1000}
      className={clsx('nodrag nopan nowheel block resize-none outline-none', className)}
      onBlur={() => editing(null)}
      onKeyDown={(event) => {
        const isDone = event.key === 'Enter' && (!isMultiline || event.metaKey || event.ctrlKey);
        if (!isDone && event.key !== 'Escape') return;
        event.preventDefault();
        editing(null);
      }}
    />
  );
}
