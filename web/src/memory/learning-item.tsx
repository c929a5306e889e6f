import { Brain } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { ChatLearnsDocument } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { MenuItem } from '../ui/menu.tsx';
import { attempt } from '../ui/toasts.tsx';
import { setLearning } from './memory-data.ts';
import { t } from './strings.ts';

/** For a chat's menu. It is read only once that is open, so lists of chats do not ask memory. */
export function LearningItem({ chatId: id }: { chatId: string }) {
  const load = useCallback(
    async () => (await query(ChatLearnsDocument, { id })).conversation.learns,
    [id],
  );
  const learns = useLoad(`memories/chat/${id}`, load).data;
  const toggle = () => attempt(setLearning(!learns, id));
  return (
    <MenuItem icon={Brain} onClick={learns == null ? undefined : toggle}>
      {t(learns === false ? 'startLearning' : 'stopLearning')}
    </MenuItem>
  );
}
