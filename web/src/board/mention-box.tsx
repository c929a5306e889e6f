import { clsx } from 'clsx';
import { useId, useRef, useState, type KeyboardEvent } from 'react';
import { TeammateAvatar, type Teammate } from './teammates.tsx';

const MAX_SUGGESTIONS = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface MentionBoxProps {
  label: string;
  placeholder: string;
  initial?: string;
  teammates: Teammate[];
}

/** A form's `body`. Typing @ suggests names, and Ctrl or Cmd with Enter submits. */
export function MentionBox({ label, placeholder, initial, teammates }: MentionBoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const fits = ({ name, handle }: Teammate) =>
    typed !== undefined && `${name} ${handle}`.toLowerCase().includes(typed.toLowerCase());
  const suggestions = teammates.filter(fits).slice(0, MAX_SUGGESTIONS);
  const choose = ({ handle }: Teammate) => {
    const caret = box.current?.selectionStart ?? 0;
    box.current?.setRangeText(`${handle} `, caret - (typed?.length ?? 0), caret, 'end');
    setTyped(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [chosen, step] = [suggestions[active], STEPS[event.key]];
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey))
      box.current?.form?.requestSubmit();
    else if (chosen && step) setActive((active + step + suggestions.length) % suggestions.length);
    else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) choose(chosen);
    else if (event.key !== 'Escape') return;
    else if (chosen) setTyped(undefined);
    else box.current?.blur();
    event.preventDefault();
  };
  return (
    <div className="relative flex">
      <textarea
        ref={box}
        required
        name="body"
        aria-label={label}
        aria-activedescendant={suggestions[active] && `${listId}-${active}`}
        placeholder={placeholder}
        defaultValue={initial}
        autoFocus={initial !== undefined}
        className="control field-sizing-content max-h-80 min-h-16 resize-none py-1.5"
        onKeyDown={onKeyDown}
        onBlur={() => setTyped(undefined)}
        onSelect={({ currentTarget: { value, selectionStart } }) =>
          setTyped(/(?<![\w.])[@＠]([^\s@＠]{0,40})$/.exec(value.slice(0, selectionStart))?.[1])
        }
        onChange={() => setActive(0)}
      />
      {suggestions.length > 0 && (
        <div
          role="listbox"
          aria-label={label}
          className="popup absolute bottom-full z-10 mb-1 w-60 p-1"
        >
          {suggestions.map((teammate, index) => (
            <div
              key={teammate.id}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              className={clsx(
                'flex h-8 items-center gap-2 rounded-md px-2 hover:bg-hover',
                index === active && 'bg-selected',
              )}
              onMouseDown={(event) => {
                event.preventDefault();
                choose(teammate);
              }}
            >
              <TeammateAvatar id={teammate.id} />
              <span className="truncate">{teammate.name}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
