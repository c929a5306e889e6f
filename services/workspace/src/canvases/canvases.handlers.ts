import { Controller } from '@nestjs/common';
import {
  type Call,
  drawCanvas,
  editCanvas,
  exportCanvas,
  getCanvasEdges,
  getCanvases,
  getCanvasNodes,
  listCanvasEdges,
  listCanvases,
  listCanvasNodes,
  readCanvasGraph,
  saveCanvas,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { CanvasReads } from './canvas-reads.ts';
import { CanvasesService } from './canvases.service.ts';
import { edgeLayer, nodeLayer } from './sheet.ts';

@Controller()
export class CanvasesHandlers {
  constructor(
    private readonly reads: CanvasReads,
    private readonly canvases: CanvasesService,
  ) {}

  @Handle(getCanvases)
  get({ actor, input }: Call<typeof getCanvases>) {
    return this.reads.get(actor, input.ids);
  }

  @Handle(getCanvasNodes)
  getNodes({ actor, input }: Call<typeof getCanvasNodes>) {
    return this.reads.getPieces(nodeLayer, actor, input.ids);
  }

  @Handle(getCanvasEdges)
  getEdges({ actor, input }: Call<typeof getCanvasEdges>) {
    return this.reads.getPieces(edgeLayer, actor, input.ids);
  }

  @Handle(listCanvases)
  list(call: Call<typeof listCanvases>) {
    return this.reads.list(call);
  }

  @Handle(listCanvasNodes)
  listNodes(call: Call<typeof listCanvasNodes>) {
    return this.reads.listPieces(nodeLayer, call);
  }

  @Handle(listCanvasEdges)
  listEdges(call: Call<typeof listCanvasEdges>) {
    return this.reads.listPieces(edgeLayer, call);
  }

  @Handle(exportCanvas)
  export({ actor, input }: Call<typeof exportCanvas>) {
    return this.reads.export(actor, input.id);
  }

  @Handle(readCanvasGraph)
  graph(call: Call<typeof readCanvasGraph>) {
    return this.reads.graph(call);
  }

  @Handle(saveCanvas)
  save(call: Call<typeof saveCanvas>) {
    return this.canvases.save(call);
  }

  @Handle(editCanvas)
  edit(call: Call<typeof editCanvas>) {
    return this.canvases.edit(call);
  }

  @Handle(drawCanvas)
  draw(call: Call<typeof drawCanvas>) {
    return this.canvases.draw(call);
  }
}
