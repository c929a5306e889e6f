import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
} from '@xyflow/react';
import { memo } from 'react';
import { change } from './canvas-edits.ts';
import type { FlowEdge } from './flow.ts';
import { t } from './strings.ts';
import { TextEditor, useIsEditing } from './text-editor.tsx';

export const LineEdge = memo(function LineEdge(props: EdgeProps<FlowEdge>) {
  const { id, data, style, markerStart, markerEnd } = props;
  // A curve between two sides that face the same way would lie flat along the nodes.
  const isLoop = props.sourcePosition === props.targetPosition;
  const [path, x, y] = isLoop
    ? getSmoothStepPath({ ...props, offset: 40, borderRadius: 16 })
    : getBezierPath(props);
  const isEditing = useIsEditing(id);
  return (
    <>
      <BaseEdge path={path} style={style} markerStart={markerStart} markerEnd={markerEnd} />
      {data && (data.label || isEditing) && (
        <EdgeLabelRenderer>
          <div
            className="absolute max-w-50 rounded-sm bg-surface px-1.5 py-0.5 text-center whitespace-pre-wrap text-soft"
            style={{
              transform: `translate(-50%, -50%) translate(${x}px, ${y}px)`,
              zIndex: Number(isEditing),
            }}
          >
            {isEditing ? (
              <TextEditor
                label={t('label')}
                initial={data.label}
                className="pointer-events-auto field-sizing-content min-w-16 text-center"
                onSave={(label) => change(data.canvasId, { edges: [{ key: data.key, label }] })}
              />
            ) : (
              data.label
            )}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
