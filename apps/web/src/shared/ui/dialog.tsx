import { type ReactNode, type RefObject, useId, useLayoutEffect, useRef } from 'react';

interface DialogProps {
  title: string;
  note?: string;
  wide?: true;
  onClose: () => void;
  children: ReactNode;
}

/** Keeps a dialog element open for as long as it is rendered. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // The browser focuses a group's first radio button, where Space would change the choice.
    if (dialog?.querySelector(':focus[type=radio]'))
      dialog.querySelector<HTMLElement>(':checked[type=radio]')?.focus();

    // Closing it before it is removed gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);
  return ref;
}

export function Dialog({ title, note, wide, onClose, children }: DialogProps): ReactNode {
  const ref = useModal();
  const titleId = useId();
  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      // React passes the event up from a dialog opened within this one.
      onCancel={({ target, currentTarget }) => target === currentTarget && onClose()}
      className={`mx-auto mt-[6dvh] max-h-[88dvh] max-w-[calc(100vw-2rem)] scroll-pb-16 rounded-lg border border-edge bg-surface text-ink shadow-2xl backdrop:bg-night/55 ${wide ? 'w-280' : 'w-150'}`}
    >
      <div className="px-5 pt-4">
        <h2 id={titleId} className="text-verdict font-semibold wrap-anywhere">
          {title}
        </h2>
        {note && <p className="text-muted">{note}</p>}
      </div>
      {children}
    </dialog>
  );
}

export function DialogButtons({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky bottom-0 z-10 flex flex-wrap justify-end gap-2 border-t bg-band px-5 py-3">
      {children}
    </div>
  );
}

interface ConfirmProps {
  title: string;
  keep: string;
  confirm: string;
  onKeep: () => void;
  onConfirm: () => void;
  children: ReactNode;
}

export function Confirm(props: ConfirmProps): ReactNode {
  return (
    <Dialog title={props.title} onClose={props.onKeep}>
      <div className="flex flex-col gap-2 px-5 pt-2 pb-5 text-muted">{props.children}</div>
      <DialogButtons>
        <button type="button" className="button" onClick={props.onKeep}>
          {props.keep}
        </button>
        <button type="button" className="button button-danger" onClick={props.onConfirm}>
          {props.confirm}
        </button>
      </DialogButtons>
    </Dialog>
  );
}
