import { ArrowDown, ArrowRight, ArrowUp, Link2, Pencil, Trash2 } from 'lucide-react';
import type { CardFragment } from '../generated/graphql.ts';
import { MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { copyText } from '../ui/toasts.tsx';
import { columnsOf } from './board-data.ts';
import { cardStep, deleteCards, moveCards } from './card-edits.ts';
import { t } from './strings.ts';

export function CardMenuItems({ card, onRename }: { card: CardFragment; onRename: () => void }) {
  const otherColumns = columnsOf(card.projectId).filter(({ id }) => id !== card.columnId);
  return (
    <>
      <MenuItem icon={Pencil} onClick={onRename}>
        {common('rename')}
      </MenuItem>
      <MenuItem icon={Link2} onClick={() => copyText(`${location.origin}/card/${card.key}`)}>
        {t('copyLink')}
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={ArrowUp} onClick={cardStep(card, -1)}>
        {t('moveUp')}
      </MenuItem>
      <MenuItem icon={ArrowDown} onClick={cardStep(card, 1)}>
        {t('moveDown')}
      </MenuItem>
      {otherColumns.map(({ id, name }) => (
        <MenuItem key={id} icon={ArrowRight} onClick={() => moveCards([card.id], id)}>
          {t('moveTo', { column: name })}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={Trash2} danger onClick={() => deleteCards([card])}>
        {common('delete')}
      </MenuItem>
    </>
  );
}
