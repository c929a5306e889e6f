import { Dialog as Base } from '@base-ui/react/dialog';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button.tsx';
import { Form } from './form.tsx';
import { common } from './strings.ts';

interface DialogProps {
  title: string;
  description?: string;
  onClose: () => void;
  /** No heading or padding: the content draws its own. */
  bare?: boolean;
  /** A stray click outside does not close it, since that would lose what was typed. */
  holdsInput?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, bare, holdsInput, children }: DialogProps) {
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal={holdsInput}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-30 bg-scrim" />
        <Base.Popup
          className={`popup fixed inset-x-3 top-[10dvh] z-30 mx-auto max-h-[84dvh] overflow-y-auto rounded-xl ${bare ? 'max-w-xl' : 'max-w-lg p-5'}`}
        >
          <div className={bare ? 'sr-only' : 'mb-4 wrap-anywhere'}>
            <Base.Title className="text-lg font-semibold">{title}</Base.Title>
            {description && (
              <Base.Description className="mt-1 text-muted">{description}</Base.Description>
            )}
          </div>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

type FormDialogProps = Pick<DialogProps, 'title' | 'description' | 'onClose'> &
  ComponentProps<typeof Form>;

/** Closes once its form has been accepted. With no fields, it asks before what cannot be undone. */
export function FormDialog({
  title,
  description,
  onClose,
  onSubmit,
  actions,
  ...form
}: FormDialogProps) {
  return (
    <Dialog title={title} description={description} onClose={onClose} holdsInput>
      <Form
        {...form}
        onSubmit={(...submitted) => onSubmit(...submitted).then(onClose)}
        actions={
          <>
            {actions}
            <Button size="medium" variant="ghost" onClick={onClose}>
              {common('cancel')}
            </Button>
          </>
        }
      />
    </Dialog>
  );
}
