import { useCallback, useEffect, useState } from 'react';
import { query } from '../api/client.ts';
import { SearchDocument, type SearchQueryVariables } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';

const TYPING_PAUSE_MS = 120;

/** Follows what is being typed. The last hits stay on show until the next arrive. */
export function useHits({ query: typed, first, kinds, projectId, since }: SearchQueryVariables) {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const load = useCallback(async () => {
    const variables = { query: text, first, kinds, projectId, since };
    return { text, hits: text.trim() ? (await query(SearchDocument, variables)).search : [] };
  }, [text, first, kinds, projectId, since]);
  return useLoad('search', load);
}
