import { useReactiveVar } from '@apollo/client/react';
import { isDisconnected } from '../api/listen.ts';
import { Spinner } from '../ui/marks.tsx';
import { t } from './strings.ts';

/** Fades in late, so that a moment's drop goes unseen. */
export function ConnectionNotice() {
  if (!useReactiveVar(isDisconnected)) return null;
  return (
    <p
      role="status"
      className="popup pointer-events-none fixed inset-x-0 top-4 mx-auto flex w-fit items-center gap-2 px-3 py-1.5 text-warning transition-opacity delay-1000 starting:opacity-0"
    >
      <Spinner />
      {t('reconnecting')}
    </p>
  );
}
