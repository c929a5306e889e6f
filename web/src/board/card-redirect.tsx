import { Navigate, useParams } from '@tanstack/react-router';
import { PageHeader } from '../frame/page.tsx';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { useCard } from './board-data.ts';
import { t } from './strings.ts';

/** /card/ID is how agents link to a card. It opens the card on its board. */
export function CardRedirect() {
  const { cardId } = useParams({ from: '/app/card/$cardId' });
  return (
    <>
      <PageHeader title={t('card')} />
      <Loaded result={useCard(cardId)}>
        {(card) =>
          card ? (
            <Navigate
              to="/projects/$projectId"
              params={{ projectId: card.projectId }}
              search={{ card: card.id }}
              replace
            />
          ) : (
            <NoAccess />
          )
        }
      </Loaded>
    </>
  );
}
