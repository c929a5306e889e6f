const MAX_CACHED = 50_000;

/** Remembers a pure function's results, and starts afresh when it has too many. */
export function cached<Key, Value>(compute: (key: Key) => Value, limit = MAX_CACHED) {
  const known = new Map<Key, Value>();
  return (key: Key): Value => {
    const found = known.get(key);
    if (found !== undefined) return found;
    if (known.size >= limit) known.clear();
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}
