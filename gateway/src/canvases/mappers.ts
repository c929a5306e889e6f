export type { Canvas, CanvasContent, CanvasEdge, CanvasNode } from '#libs/contracts';
