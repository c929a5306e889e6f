import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import { useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { editing } from './canvas-state.ts';

interface TextEditorProps {
  label: string;
  initial: string;
  isMultiline?: boolean;
  className: string;
  onSave: (text: string) => unknown;
}

export function useIsEditing(id: string): boolean {
  return useReactiveVar(editing) === id;
}

/** Saves when it goes, however that happens: a node that is panned out of view gets no blur. */
export function TextEditor({ label, initial, isMultiline, className, onSave }: TextEditorProps) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const [opening] = useState(initial);
  const save = useEffectEvent((text: string) => text !== opening && onSave(text));
  useLayoutEffect(() => {
    const field = ref.current;
    if (!field) return undefined;
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
    return () => void save(field.value);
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
