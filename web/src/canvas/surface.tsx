import { useReactiveVar } from '@apollo/client/react';
import { useNavigate, useSearch } from '@tanstack/react-router';
import {
  ConnectionMode,
  MiniMap,
  ReactFlow,
  type ReactFlowProps,
  useViewportStore,
} from '@xyflow/react';
import { type MouseEvent, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { useViewer } from '../session/viewer.ts';
import { isTyping, useKeys } from '../ui/keys.ts';
import { attempt } from '../ui/toasts.tsx';
import { BoxNode } from './box-node.tsx';
import { useContent } from './canvas-data.ts';
import { addNode, isEditable } from './canvas-edits.ts';
import { editing, inMotion, selected, selection } from './canvas-state.ts';
import { receive } from './dropping.ts';
import {
  connectHandles,
  type FlowEdge,
  type FlowNode,
  followMotion,
  followSelection,
  toFlowEdge,
  toFlowNode,
} from './flow.ts';
import { cssColor } from './geometry.ts';
import { LineEdge } from './line-edge.tsx';
import { Overview } from './overview.tsx';
import { t } from './strings.ts';
import { AddTools, SelectionTools, ViewTools } from './toolbars.tsx';
import { MIN_ZOOM, useCamera } from './use-camera.ts';

const OVERVIEW_ZOOM = 0.4;
const OVERVIEW_NODES = 300;

type FlowProps = ReactFlowProps<FlowNode, FlowEdge>;

const settings: FlowProps = {
  nodeTypes: { box: BoxNode },
  edgeTypes: { line: LineEdge },
  connectionMode: ConnectionMode.Loose,
  connectionRadius: 40,
  minZoom: MIN_ZOOM,
  deleteKeyCode: null,
  multiSelectionKeyCode: ['Shift', 'Meta', 'Control'],
  elevateNodesOnSelect: false,
  onlyRenderVisibleElements: true,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  attributionPosition: 'bottom-right',
};

const minimapColor = ({ data }: FlowNode) =>
  data.type === 'GROUP'
    ? 'var(--color-selected)'
    : (cssColor(data.color) ?? 'var(--color-line-strong)');

/** One selected node or connection is named in the address. */
function useSelectionInUrl() {
  const { select } = useSearch({ from: '/app/canvas/$canvasId' });
  const [opening] = useState(select);
  const navigate = useNavigate();
  useEffect(() => {
    selection(new Set(opening ? [opening] : []));
    return () => {
      selection(new Set());
      inMotion(new Map());
      editing(null);
    };
  }, [opening]);
  const ids = useReactiveVar(selection);
  const [only] = ids.size === 1 ? ids : [];
  useEffect(() => {
    void navigate({ to: '.', replace: true, search: (last) => ({ ...last, select: only }) });
  }, [only, navigate]);
  return ids;
}

function useHandlers(id: string, canEdit: boolean, isOverview: boolean): FlowProps {
  const camera = useCamera(id);
  const paste = useEffectEvent(({ clipboardData, target }: ClipboardEvent) => {
    const isElsewhere =
      target instanceof Element && target.closest('input, textarea, aside, [role=dialog]');
    if (canEdit && clipboardData && !isElsewhere)
      attempt(receive(id, clipboardData, camera.centre()));
  });
  useEffect(() => {
    const listener = (event: ClipboardEvent) => paste(event);
    window.addEventListener('paste', listener);
    return () => window.removeEventListener('paste', listener);
  }, []);
  return useMemo(() => {
    const reading: FlowProps = {
      onInit: () => camera.fit(selected().nodes.length > 0 ? selected().nodes : undefined),
      onEdgesChange: (changes) => followSelection(changes.toArray()),
      onNodesChange: (changes) => {
        followSelection(changes.toArray());
        followMotion(id, changes.toArray());
      },
      onPaneClick: (event) => isOverview && camera.goTo(camera.pointAt(event)),
      ariaLabelConfig: {
        'node.a11yDescription.default': t('keysHint'),
        'node.a11yDescription.keyboardDisabled': t('keysHint'),
        'node.a11yDescription.ariaLiveMessage': ({ x, y }) => t('movedTo', { x, y }),
        'edge.a11yDescription.default': t('keysHint'),
        'minimap.ariaLabel': t('minimap'),
        'handle.ariaLabel': t('handle'),
      },
    };
    const writing: FlowProps = {
      onConnect: (made) => connectHandles(id, made),
      onNodeDoubleClick: (_, { data }) => isEditable(data) && editing(data.id),
      onEdgeDoubleClick: (_, edge) => editing(edge.id),
      onDoubleClick: (event: MouseEvent) => {
        const isOnPane =
          event.target instanceof Element && event.target.matches('.react-flow__pane');
        if (isOnPane && !isOverview) addNode(id, { type: 'TEXT' }, camera.pointAt(event));
      },
      onDragOver: (event) => event.preventDefault(),
      onDrop: (event) => {
        event.preventDefault();
        attempt(receive(id, event.dataTransfer, camera.pointAt(event)));
      },
    };
    return canEdit ? { ...reading, ...writing } : reading;
  }, [id, camera, canEdit, isOverview]);
}

export function Surface({ id }: { id: string }) {
  const { canEdit } = useViewer();
  const { nodes, ties } = useContent(id);
  const [ids, moving] = [useSelectionInUrl(), useReactiveVar(inMotion)];
  const [isSelecting, setSelecting] = useState(false);
  const isLarge = nodes.length > OVERVIEW_NODES;
  // A large canvas starts from afar, so that its nodes are not built only to be fitted out of sight.
  const [defaultViewport] = useState({ x: 0, y: 0, zoom: isLarge ? MIN_ZOOM : 1 });
  const isFar = useViewportStore(({ transform, width }) => !width || transform[2] < OVERVIEW_ZOOM);
  const isOverview = isFar && isLarge;
  const flowNodes = useMemo(
    () =>
      isOverview ? [] : nodes.map((row) => toFlowNode(row, ids.has(row.id), moving.get(row.id))),
    [isOverview, nodes, ids, moving],
  );
  const flowEdges = useMemo(
    () => (isOverview ? [] : ties.map((tie) => toFlowEdge(tie, ids.has(tie.edge.id)))),
    [isOverview, ties, ids],
  );
  const camera = useCamera(id);
  const isBlank = nodes.length === 0;
  // What an agent or another person draws on an empty canvas is brought into view.
  useEffect(() => {
    if (!isBlank && selection().size === 0) camera.fit();
  }, [isBlank, camera]);
  const selectAll = !isOverview && (() => selection(new Set(nodes.map((node) => node.id))));
  useKeys({ 'mod+a': selectAll }, { unless: isTyping });
  return (
    <ReactFlow
      {...settings}
      {...useHandlers(id, canEdit, isOverview)}
      defaultViewport={defaultViewport}
      nodes={flowNodes}
      edges={flowEdges}
      nodesDraggable={canEdit}
      nodesConnectable={canEdit}
      selectionOnDrag={isSelecting}
      panOnDrag={!isSelecting}
    >
      {isOverview && <Overview nodes={nodes} ties={ties} />}
      {flowNodes.length > 0 && (
        <MiniMap
          pannable
          zoomable
          nodeColor={minimapColor}
          maskStrokeWidth={1}
          className="mb-6! max-md:hidden"
        />
      )}
      {isBlank && (
        <p className="pointer-events-none absolute inset-x-16 top-1/2 text-center text-base text-muted">
          {t(canEdit ? 'blank' : 'blankToRead')}
        </p>
      )}
      <ViewTools id={id} />
      {canEdit && (
        <AddTools
          id={id}
          isOverview={isOverview}
          isSelecting={isSelecting}
          onSelecting={setSelecting}
        />
      )}
      {canEdit && !isOverview && <SelectionTools id={id} />}
    </ReactFlow>
  );
}
