/**
 * The agent that a text mentions first. Chinese has no spaces, so a handle may run straight into
 * the words around it, unless both sides are Latin: `a@rook.dev` and `@rookie` mention nobody.
 */
export function firstMentioned<Agent extends { handle: string }>(text: string, agents: Agent[]) {
  const longestFirst = agents.toSorted((a, b) => b.handle.length - a.handle.length);
  for (const [, rest = ''] of text.toLowerCase().matchAll(/(?<![\w.])[@＠]([^\s@＠]+)/g)) {
    const mentioned = longestFirst.find(({ handle }) => {
      const joint = rest.slice(handle.length - 1, handle.length + 1);
      return rest.startsWith(handle) && !/^[\w-]{2}$/.test(joint);
    });
    if (mentioned) return mentioned;
  }
  return undefined;
}
