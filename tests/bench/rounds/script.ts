import { callTool, say } from '#libs/fake-model';

const CHUNKS = Array.from({ length: 200 }, (_, index) => `word${index} `);
export const ANSWER = CHUNKS.join('');
export const SMALL_TALK = 'Where do we stand on the launch, and is anything late?';

/** Asks for `cards` tool Rounds. Each card's title starts with the tag. */
export function workRequest({ tag, cards, projectId }): string {
  return `Task ${tag}: add ${cards} cards to project ${projectId}.`;
}

/** A model that takes no time to think and keeps no state, so that runs can overlap. */
export function playScript({ messages }) {
  const askedAt = messages.findLastIndex(({ role }) => role === 'user');
  const task = /Task (\S+): add (\d+) cards to project (\S+)\./.exec(messages[askedAt].text);
  if (!task) return { turn: say('Two cards are in Doing, and nothing is late so far.') };
  const [, tag, cards, projectId] = task;
  const made = (messages.length - 1 - askedAt) / 2;
  const title = `${tag} card ${made + 1}`;
  const turn = made < Number(cards) ? callTool('card_create', { projectId, title }) : say(CHUNKS);
  // Counted by their answers, since Rookery's history opens with its snapshot.
  const answers = messages.slice(0, askedAt).filter(({ role }) => role === 'assistant');
  return { turn, tag, earlierMessages: 2 * answers.length };
}
