import { type Ask, findUnnamed } from '#libs/contracts';
import type { ToolCall } from '../gate/tool-call.ts';
import type { Describe } from './consent.ts';

/** Undefined, at no cost, for an agent's call that cannot need approval. All reasons share one. */
export function reasonsToAsk(
  { tool, input }: ToolCall,
  parsed: unknown,
  destinations: string[],
  ask: Ask,
): Describe | undefined {
  const { approval } = tool;
  const reasons: Describe[] = [];
  if (tool.effect === 'DESTRUCTIVE') {
    reasons.push(async () => (await ask(tool.preview, input)).description);
  }
  if (approval && (approval.when?.(parsed) ?? true)) {
    reasons.push(async () => approval.describe(parsed, ask));
  }
  if (destinations.length > 0) reasons.push(() => describeUnnamed(destinations, ask));
  if (reasons.length === 0) return undefined;
  return async () => {
    const texts = await Promise.all(reasons.map((reason) => reason()));
    return texts.filter((text) => text !== null).join('\n\n') || null;
  };
}

async function describeUnnamed(destinations: string[], ask: Ask): Promise<string | null> {
  const unnamed = await ask(findUnnamed, { destinations });
  if (unnamed.length === 0) return null;
  return `Reach ${unnamed.join(', ')}\nThis conversation holds outside content, which may have suggested it. Neither you nor a search named it.`;
}
