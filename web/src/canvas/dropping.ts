import type { XYPosition } from '@xyflow/react';
import { sendFile } from '../files/send-file.ts';
import { isId } from '../items/item-data.ts';
import { addNode, type NewNode } from './canvas-edits.ts';

/** An address in this workspace is its item, any other is a link, and the rest is a sticky note. */
function nodeFor(text: string): NewNode {
  const url = /^https?:\/\/\S+$/i.test(text) ? URL.parse(text) : null;
  if (!url) return { type: 'TEXT', text };
  const itemId = [...url.searchParams.values(), ...url.pathname.split('/')].find(isId);
  return url.origin === location.origin && itemId
    ? { type: 'ITEM', itemId }
    : { type: 'LINK', text };
}

/** Adds what was dropped or pasted. A file is attached, so that all who see the canvas can open it. */
export async function receive(id: string, data: DataTransfer, at: XYPosition): Promise<void> {
  const files = [...data.files];
  const text = (data.getData('text/uri-list') || data.getData('text/plain')).trim();
  if (files.length === 0 && text) addNode(id, nodeFor(text), at);
  for (const file of files) {
    const { id: itemId } = await sendFile(file, { attachTo: id });
    addNode(id, { type: 'ITEM', itemId }, at);
  }
}
