import { Toast } from '@base-ui/react/toast';
import { CircleAlert, X } from 'lucide-react';
import { describeError } from '../api/errors.ts';
import { buttonClass, iconButtonClass } from './button.tsx';
import { common } from './strings.ts';

const manager = Toast.createToastManager();
const READING_TIME_MS = 10_000;

export function showToast(title: string, description?: string): void {
  manager.add({ title, description });
}

export function showUndo(title: string, undo: () => Promise<unknown>): void {
  const onClick = () => {
    manager.close(id);
    attempt(undo());
  };
  const id = manager.add({
    title,
    timeout: READING_TIME_MS,
    actionProps: { children: common('undo'), onClick },
  });
}

export function showError(error: unknown): void {
  manager.add({ ...describeError(error), type: 'error', timeout: READING_TIME_MS });
}

/** For an action with no form around it: a failure becomes a toast. */
export function attempt(action: Promise<unknown>): void {
  action.catch(showError);
}

export function copyText(text: string): void {
  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (!isSecureContext) return showToast(common('copyByHand'));
  attempt(navigator.clipboard.writeText(text).then(() => showToast(common('copied'))));
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      className="popup flex items-start gap-2 py-2 pr-2 pl-3 transition-opacity data-ending-style:opacity-0 data-limited:hidden data-starting-style:opacity-0"
    >
      {toast.type === 'error' && <CircleAlert className="mt-1.5 text-danger" />}
      <div className="min-w-0 flex-1 py-1 wrap-anywhere">
        <Toast.Title className="line-clamp-2 font-medium" />
        <Toast.Description className="text-soft" />
      </div>
      <Toast.Action className={buttonClass()} />
      <Toast.Close aria-label={common('close')} className={iconButtonClass}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport
          aria-label={common('notifications')}
          className="fixed inset-x-3 z-50 mx-auto flex max-w-sm flex-col-reverse gap-2 max-md:top-14 md:bottom-6"
        >
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
