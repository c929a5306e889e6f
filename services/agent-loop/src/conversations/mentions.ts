import { mentionedIn } from '#libs/contracts';

export function firstMentioned<Agent extends { handle: string }>(text: string, agents: Agent[]) {
  return mentionedIn(text, agents).at(0);
}
