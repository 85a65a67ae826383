import { type ChangeEvent, type ReactNode, useRef } from 'react';

interface Props {
  /** It takes a folder, with all that is in it, in place of one file. */
  isFolder?: boolean;
  onPick(files: [File, ...File[]]): void;
  children: ReactNode;
}

/** A button that opens the browser's dialog. */
export function FilePicker({ isFolder = false, onPick, children }: Props) {
  const input = useRef<HTMLInputElement>(null);

  function pick({ currentTarget }: ChangeEvent<HTMLInputElement>) {
    const [first, ...others] = currentTarget.files ?? [];
    if (first) onPick([first, ...others]);
    // So that the same one can be picked again.
    currentTarget.value = '';
  }

  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" hidden onChange={pick} {...(isFolder && { webkitdirectory: '' })} />
    </>
  );
}
