import { getViewportForBounds, useReactFlow, useReactFlowStoreApi } from '@xyflow/react';
import { useMemo } from 'react';
import { type NodeRow, nodesOf } from './canvas-data.ts';
import { boundsOf } from './geometry.ts';

export const MIN_ZOOM = 0.02;
const FIT_PADDING = '8%';

export function useCamera(canvasId: string) {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return useMemo(
    () => ({
      zoomIn: () => void flow.zoomIn(),
      zoomOut: () => void flow.zoomOut(),
      pointAt: ({ clientX: x, clientY: y }: { clientX: number; clientY: number }) =>
        flow.screenToFlowPosition({ x, y }),
      goTo: ({ x, y }: { x: number; y: number }) => void flow.setCenter(x, y, { zoom: 1 }),
      centre: () => {
        const {
          width,
          height,
          transform: [x, y, zoom],
        } = viewportStore.getState();
        return { x: (width / 2 - x) / zoom, y: (height / 2 - y) / zoom };
      },
      /** It reads the rows, because React Flow is given no nodes while the overview shows. */
      fit: (nodes: NodeRow[] = nodesOf(canvasId)) => {
        const { width, height } = viewportStore.getState();
        if (nodes.length === 0 || width === 0) return;
        void flow.setViewport(
          getViewportForBounds(boundsOf(nodes), width, height, MIN_ZOOM, 1, FIT_PADDING),
        );
      },
    }),
    [canvasId, flow, viewportStore],
  );
}
