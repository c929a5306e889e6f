import { makeVar, type ReactiveVar } from '@apollo/client';

/** A reactive variable that this browser remembers. `read` gets null when nothing is stored. */
export function storedVar<Value extends string | number | boolean>(
  name: string,
  read: (saved: string | null) => Value,
): ReactiveVar<Value> {
  const key = `rookery.${name}`;
  const variable = makeVar(read(localStorage.getItem(key)));
  variable.onNextChange(function save(value) {
    localStorage.setItem(key, String(value));
    variable.onNextChange(save);
  });
  return variable;
}
