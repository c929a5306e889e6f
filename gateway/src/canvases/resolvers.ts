import {
  editCanvas,
  exportCanvas,
  getCanvasEdges,
  getCanvases,
  getCanvasNodes,
  listCanvasEdges,
  listCanvases,
  listCanvasNodes,
  saveCanvas,
} from '#libs/contracts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { loaderById } from '../graphql/loader.ts';

const canvases = loaderById(getCanvases, 'canvas');
const nodes = loaderById(getCanvasNodes, 'node');
const edges = loaderById(getCanvasEdges, 'connection');

export const canvasResolvers: Resolvers = {
  Query: {
    canvas: (_, { id }, ctx) => canvases.get(ctx, id),
    canvases: (_, args, ctx) => ctx.call(listCanvases, args),
  },
  Mutation: {
    saveCanvas: (_, { input }, ctx) => ctx.call(saveCanvas, input),
    editCanvas: (_, { input }, ctx) => ctx.call(editCanvas, input),
  },
  Canvas: {
    private: ({ ownerId }) => ownerId !== null,
    nodes: ({ id }, args, ctx) => ctx.call(listCanvasNodes, { id, ...args }),
    edges: ({ id }, args, ctx) => ctx.call(listCanvasEdges, { id, ...args }),
    jsonCanvas: ({ id }, _, ctx) => ctx.call(exportCanvas, { id }),
  },
  Change: {
    canvas: (change, _, ctx) => canvases.find(ctx, idIf('CANVAS', change)),
    canvasNode: (change, _, ctx) => nodes.find(ctx, idIf('CANVAS_NODE', change)),
    canvasEdge: (change, _, ctx) => edges.find(ctx, idIf('CANVAS_EDGE', change)),
  },
};
