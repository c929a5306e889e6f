import { useSyncExternalStore } from 'react';
import type {
  CanvasEdgeFragment,
  CanvasFragment,
  CanvasNodeFragment,
  CardFragment,
  ColumnFragment,
  FileFragment,
  FolderFragment,
  LiveChangeFragment,
  NoteFragment,
  ProjectFragment,
  ScheduleFragment,
} from '../generated/graphql.ts';
import { Replica, type Versioned } from './replica.ts';
import { refresh } from './use-load.ts';

export const canvases = new Replica<CanvasFragment>();
export const canvasNodes = new Replica<CanvasNodeFragment>();
export const canvasEdges = new Replica<CanvasEdgeFragment>();
export const projects = new Replica<ProjectFragment>();
export const columns = new Replica<ColumnFragment>();
export const cards = new Replica<CardFragment>();
export const files = new Replica<FileFragment>();
export const folders = new Replica<FolderFragment>();
export const notes = new Replica<NoteFragment>();
export const schedules = new Replica<ScheduleFragment>();

function apply<Row extends Versioned>(replica: Replica<Row>, id: string, row: Row | null) {
  if (row) replica.put(row);
  else replica.drop(id);
}

/** A new kind of item adds a replica above, a case here, and its field to `LiveChange`. */
export function applyChange(change: LiveChangeFragment): void {
  switch (change.entityType) {
    case 'PROJECT':
      // A new key is part of every card's, and no change to a card tells of it.
      refresh('cards', ...(change.fields.includes('key') ? [`board:${change.entityId}`] : []));
      return apply(projects, change.entityId, change.project);
    case 'CANVAS':
      return apply(canvases, change.entityId, change.canvas);
    case 'CANVAS_NODE':
      return apply(canvasNodes, change.entityId, change.canvasNode);
    case 'CANVAS_EDGE':
      return apply(canvasEdges, change.entityId, change.canvasEdge);
    case 'COLUMN':
      refresh('cards');
      return apply(columns, change.entityId, change.column);
    case 'CARD':
      refresh('cards');
      return apply(cards, change.entityId, change.card);
    case 'NOTE':
      // The notes inside it go to the trash with it, and no change tells of them.
      if (change.action === 'DELETED') refresh('notes');
      return apply(notes, change.entityId, change.note);
    case 'SCHEDULE':
      return apply(schedules, change.entityId, change.schedule);
    case 'FILE':
      return apply(files, change.entityId, change.file);
    case 'FOLDER':
      return apply(folders, change.entityId, change.folder);
    case 'COMMENT':
      return refresh('comments');
    default:
      return;
  }
}

export function useRows<Row extends Versioned>(replica: Replica<Row>): ReadonlyMap<string, Row> {
  return useSyncExternalStore(replica.subscribe, replica.rows);
}

export function useRow<Row extends Versioned>(replica: Replica<Row>, id: string): Row | undefined {
  return useSyncExternalStore(replica.subscribe, () => replica.rows().get(id));
}
