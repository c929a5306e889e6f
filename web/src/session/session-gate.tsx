import { useQuery } from '@apollo/client/react';
import { useNavigate } from '@tanstack/react-router';
import { useEffect, type ReactNode } from 'react';
import { client, mutate } from '../api/client.ts';
import { errorCode } from '../api/errors.ts';
import {
  UpdateProfileDocument,
  ViewerDocument,
  type ViewerFragment,
} from '../generated/graphql.ts';
import { browserZone, language, timeZone, toLanguage } from '../i18n/language.ts';
import { ErrorState } from '../ui/states.tsx';
import { attempt } from '../ui/toasts.tsx';
import { ViewerContext } from './viewer.ts';

function adoptPreferences(viewer: ViewerFragment): void {
  const input = { locale: viewer.locale ?? language(), timeZone: viewer.timeZone ?? browserZone };
  language(toLanguage(input.locale));
  timeZone(input.timeZone);
  if (!viewer.locale || !viewer.timeZone) attempt(mutate(UpdateProfileDocument, { input }));
}

/** Asks who is signed in while a screen's code loads. After a failure, the gate asks and reports. */
export async function preloadViewer(): Promise<void> {
  await client.query({ query: ViewerDocument }).catch(() => undefined);
}

/** Shows its children to a signed-in person, and sends anyone else to sign in. */
export function SessionGate({ children }: { children: ReactNode }) {
  const navigate = useNavigate();
  const { data, previousData, error } = useQuery(ViewerDocument, { fetchPolicy: 'cache-first' });
  const viewer = (data ?? previousData)?.viewer;
  const isSignedOut = errorCode(error) === 'UNAUTHENTICATED';
  useEffect(() => {
    if (viewer) adoptPreferences(viewer);
  }, [viewer]);
  useEffect(() => {
    const path = location.pathname + location.search;
    if (isSignedOut)
      void navigate({ to: '/sign-in', search: path === '/' ? {} : { next: path }, replace: true });
  }, [isSignedOut, navigate]);

  if (isSignedOut) return null;
  if (viewer) return <ViewerContext value={viewer}>{children}</ViewerContext>;
  return (
    error && (
      <main className="flex h-full">
        <ErrorState error={error} retry={() => location.reload()} />
      </main>
    )
  );
}
