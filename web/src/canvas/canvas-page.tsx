import { useReactiveVar } from '@apollo/client/react';
import { useNavigate, useParams } from '@tanstack/react-router';
import { ReactFlowProvider } from '@xyflow/react';
import { Download, History, Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { query } from '../api/client.ts';
import { AskAgentButton, PageHeader } from '../frame/page.tsx';
import { CanvasExportDocument, type CanvasFragment } from '../generated/graphql.ts';
import { Activity } from '../items/activity.tsx';
import { Related } from '../items/related.tsx';
import { deleteItems } from '../items/undo-edits.ts';
import { useViewer } from '../session/viewer.ts';
import { IconButton } from '../ui/button.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { saveFile } from '../ui/save-file.ts';
import { Loaded, NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { useCanvas } from './canvas-data.ts';
import { CanvasDialog } from './canvas-dialog.tsx';
import { selection } from './canvas-state.ts';
import './canvas.css';
import { t } from './strings.ts';
import { Surface } from './surface.tsx';

async function download({ id, name }: CanvasFragment): Promise<void> {
  const { canvas } = await query(CanvasExportDocument, { id });
  saveFile(`${name}.canvas`, canvas.jsonCanvas);
}

function CanvasMenu({ canvas }: { canvas: CanvasFragment }) {
  const { canEdit } = useViewer();
  const [isEditing, setEditing] = useState(false);
  const navigate = useNavigate();
  const remove = () =>
    attempt(deleteItems([canvas.id], canvas.name).then(() => navigate({ to: '/canvases' })));
  return (
    <>
      <ActionsMenu name={canvas.name}>
        <MenuItem icon={Pencil} onClick={canEdit ? () => setEditing(true) : undefined}>
          {t('settings')}
        </MenuItem>
        <MenuItem icon={Download} onClick={() => attempt(download(canvas))}>
          {t('export')}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={canEdit ? remove : undefined}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {isEditing && <CanvasDialog canvas={canvas} onClose={() => setEditing(false)} />}
    </>
  );
}

/** The links and history of the one thing that is selected, or else of the canvas. */
function Details({ canvasId }: { canvasId: string }) {
  const ids = useReactiveVar(selection);
  const [id = canvasId] = ids.size === 1 ? ids : [];
  return (
    <aside
      key={id}
      aria-label={t('details')}
      className="flex w-80 shrink-0 flex-col gap-4 overflow-y-auto bg-surface p-4 max-md:absolute max-md:inset-0 max-md:z-10 max-md:w-auto md:border-l"
    >
      <Related id={id} />
      <Activity id={id} />
    </aside>
  );
}

export function CanvasPage() {
  const { canvasId } = useParams({ from: '/app/canvas/$canvasId' });
  const result = useCanvas(canvasId);
  const [hasDetails, setDetails] = useState(false);
  const { data } = result;
  return (
    <>
      <PageHeader
        title={data?.name ?? common('canvases')}
        parent="canvases"
        detail={data && <CanvasMenu canvas={data} />}
      >
        <IconButton
          icon={History}
          label={t('details')}
          aria-pressed={hasDetails}
          onClick={() => setDetails(!hasDetails)}
        />
        <AskAgentButton />
      </PageHeader>
      <Loaded result={result}>
        {(canvas) =>
          canvas ? (
            <div className="relative flex min-h-0 flex-1">
              <div className="relative min-w-0 flex-1">
                <ReactFlowProvider key={canvasId}>
                  <Surface id={canvasId} />
                </ReactFlowProvider>
              </div>
              {hasDetails && <Details canvasId={canvasId} />}
            </div>
          ) : (
            <NoAccess />
          )
        }
      </Loaded>
    </>
  );
}
