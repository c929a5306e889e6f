// The package's own declarations import without file extensions, which Node's resolution cannot follow.
declare module '@dagrejs/dagre' {
  type Size = { width: number; height: number };

  export class Graph {
    setGraph(options: { rankdir: 'LR' | 'TB'; nodesep: number; ranksep: number }): this;
    setNode(id: string, box: Size): this;
    setEdge(fromId: string, toId: string, label: Size & { labelpos: 'l' | 'c' | 'r' }): this;
  }

  export function layout(graph: Graph): Graph;
}
