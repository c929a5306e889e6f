import { z } from 'zod';
import { channel } from './channel.ts';
import { byIds, id } from './fields.ts';
import { anonymousOperation } from './operation.ts';

// For a service that keeps something on behalf of another's items, and must erase it with them.

const ofTeam = byIds.extend({ teamId: id });

/** Those that are not, or no longer, conversations of the team. */
export const findGoneConversations = anonymousOperation({
  subject: 'agent-loop.conversation.gone',
  input: ofTeam,
  output: z.array(id),
});

/** Those that are neither members nor projects of the team. A project in the trash is still one. */
export const findGoneOwners = anonymousOperation({
  subject: 'workspace.owner.gone',
  input: ofTeam,
  output: z.array(id),
});

/** A hint to look now. The key is the team's id. */
export const conversationDeleted = channel({
  subject: 'live.deletions',
  message: z.object({ conversationId: id }),
});
