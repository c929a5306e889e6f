import { mutate, query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import {
  ForgetMemoryDocument,
  MemoriesDocument,
  type MemoriesQueryVariables,
  type MemoryFragment,
  SetLearningDocument,
  UpdateMemoryDocument,
  type UpdateMemoryInput,
} from '../generated/graphql.ts';
import { refreshChat } from '../live/use-live-updates.ts';
import { useViewer } from '../session/viewer.ts';
import { saveFile } from '../ui/save-file.ts';

export const KINDS = ['FACT', 'PREFERENCE', 'AGREEMENT', 'PROGRESS'] as const;
export const SCOPES = ['PERSON', 'GROUP', 'PROJECT', 'TEAM'] as const;

/** Receipts in chats name memories too. */
export const refreshMemories = () => refreshChat('');

export function memoryPages(filter: Omit<MemoriesQueryVariables, 'after'>) {
  return async (after: string | null) =>
    (await query(MemoriesDocument, { ...filter, after })).memories;
}

export function useMayChange({ scope }: MemoryFragment): boolean {
  return useViewer().canEdit || scope === 'PERSON';
}

export async function updateMemory(input: UpdateMemoryInput): Promise<void> {
  await mutate(UpdateMemoryDocument, { input });
  refreshMemories();
}

export async function forgetMemory(id: string): Promise<void> {
  await mutate(ForgetMemoryDocument, { id });
}

export async function setLearning(on: boolean, conversationId?: string): Promise<void> {
  await mutate(SetLearningDocument, { on, conversationId });
  refreshMemories();
}

const withoutTypeNames = (key: string, value: unknown) =>
  key === '__typename' ? undefined : value;

export async function exportMemories(): Promise<void> {
  const states = ['ACTIVE', 'UNCONFIRMED', 'RETIRED'] as const;
  const lists = await Promise.all(states.map((state) => readPages(memoryPages({ state }))));
  const memories = lists.flatMap(({ nodes }) => nodes);
  saveFile('memories.json', JSON.stringify({ memories }, withoutTypeNames, 2));
}
