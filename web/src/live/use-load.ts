import { useCallback, useEffect, useState } from 'react';
import { readPages, type ReadPage } from '../api/pages.ts';

export interface Loading<Data> {
  data?: Data;
  error?: unknown;
  refetch: () => unknown;
}

const loads = new Set<{ topic: string; run: () => Promise<void> }>();

/** Reads again what is on show under these topics, or under all of them if none is named. `a/b` is under `a`, and `a:1` under `a:`. */
export function refresh(...topics: string[]): void {
  for (const load of loads) {
    const isUnder = (topic: string) =>
      load.topic === topic || load.topic.startsWith(topic.endsWith(':') ? topic : `${topic}/`);
    if (topics.length === 0 || topics.some(isUnder)) void load.run();
  }
}

/**
 * Runs `load` now, when it changes, and on each `refresh` of its topic. Refreshes that come while
 * it runs make one more run. The last data stays on show until the topic changes.
 */
export function useLoad<Data>(topic: string, load: () => Promise<Data>): Loading<Data> {
  const [state, setState] = useState<{ topic: string; data?: Data; error?: unknown }>({ topic });
  useEffect(() => {
    let isRunning = false;
    let isWanted = false;
    const run = async () => {
      isWanted = true;
      if (isRunning) return;
      isRunning = true;
      while (isWanted && loads.has(entry)) {
        isWanted = false;
        const outcome = await load().then(
          (data) => ({ data, error: undefined }),
          (error: unknown) => ({ error }),
        );
        if (loads.has(entry))
          setState((last) => ({ ...(last.topic === topic && last), topic, ...outcome }));
      }
      isRunning = false;
    };
    const entry = { topic, run };
    loads.add(entry);
    void run();
    return () => void loads.delete(entry);
  }, [topic, load]);
  return { ...(state.topic === topic && state), refetch: () => refresh(topic) };
}

/** A list that starts with one page and grows on request. A refresh reads every page on show. */
export function usePages<Node>(topic: string, readPage: ReadPage<Node>) {
  const [pageCount, setPageCount] = useState(1);
  const load = useCallback(() => readPages(readPage, pageCount), [readPage, pageCount]);
  const showTwiceAsMany = useCallback(() => setPageCount((count) => 2 * count), []);
  return { ...useLoad(topic, load), showMore: () => setPageCount(pageCount + 1), showTwiceAsMany };
}
