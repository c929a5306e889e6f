import { mutate } from '../api/client.ts';
import { type CanvasFragment, SaveCanvasDocument } from '../generated/graphql.ts';
import { canvases } from '../live/workspace.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { useViewer } from '../session/viewer.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

interface CanvasDialogProps {
  /** Without one, it makes a canvas. */
  canvas?: CanvasFragment;
  onSaved?: (id: string) => void;
  onClose: () => void;
}

export function CanvasDialog({ canvas, onSaved, onClose }: CanvasDialogProps) {
  const { user } = useViewer();
  const projects = useProjects().data ?? [];
  const placeNow = canvas?.projectId ?? (canvas?.private ? 'me' : 'team');
  const isListed = !canvas?.projectId || projects.some(({ id }) => id === placeNow);
  const places = [
    { value: 'team', label: t('team') },
    ...(!canvas || canvas.authorId === user.id ? [{ value: 'me', label: t('onlyMe') }] : []),
    ...projects.map(({ id, name }) => ({ value: id, label: t('project', { name }) })),
    ...(isListed ? [] : [{ value: placeNow, label: t('project', { name: '…' }) }]),
  ];
  const save = async (values: FormValues) => {
    const place = values.text('place');
    const sharing = {
      private: place === 'me',
      projectId: ['me', 'team'].includes(place) ? null : place,
    };
    const input = { id: canvas?.id, name: values.text('name'), ...(place !== placeNow && sharing) };
    const { saveCanvas } = await mutate(SaveCanvasDocument, { input });
    canvases.put(saveCanvas);
    onSaved?.(saveCanvas.id);
  };
  return (
    <FormDialog
      title={t(canvas ? 'settings' : 'create')}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField
        name="name"
        label={common('name')}
        defaultValue={canvas?.name}
        required
        maxLength={200}
      />
      <SelectField name="place" label={t('seenBy')} options={places} defaultValue={placeNow} />
    </FormDialog>
  );
}
