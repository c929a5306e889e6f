import { clsx } from 'clsx';
import { useRef } from 'react';

interface InlineInputProps {
  label: string;
  initial?: string;
  /** Gets trimmed text, and only if it is new and not empty. An answer of null puts the text back. */
  onCommit: (text: string) => Promise<unknown>;
  onClose: () => void;
  /** Stays open and empties after Enter, for adding several things in a row. */
  repeats?: boolean;
  /** The id of a `datalist` of suggestions. */
  list?: string;
  className?: string;
}

/** One line, edited in place. Enter or leaving it commits, and Escape gives up. */
export function InlineInput({
  label,
  initial = '',
  onCommit,
  onClose,
  repeats,
  list,
  className,
}: InlineInputProps) {
  const isClosed = useRef(false);
  const commit = async (input: HTMLInputElement) => {
    const text = input.value.trim();
    if (repeats) input.value = '';
    if (!text || text === initial) return;
    const saved = await onCommit(text);
    if (saved === null && input.value === '') input.value = text;
  };
  const close = (input?: HTMLInputElement) => {
    if (isClosed.current) return;
    isClosed.current = true;
    if (input) void commit(input);
    onClose();
  };
  return (
    <input
      autoFocus
      aria-label={label}
      placeholder={label}
      list={list}
      defaultValue={initial}
      className={clsx('control', className)}
      onFocus={(event) => event.target.select()}
      onBlur={(event) => close(event.target)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== 'Escape') return;
        event.preventDefault();
        if (event.key === 'Escape') close();
        else if (repeats) void commit(event.currentTarget);
        else close(event.currentTarget);
      }}
    />
  );
}
