import { NoAccess } from '../ui/states.tsx';
import { PageHeader } from './page.tsx';

export function NotFoundPage() {
  return (
    <>
      <PageHeader title="Rookery" />
      <NoAccess />
    </>
  );
}
