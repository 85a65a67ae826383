import { useEffect, useState } from 'react';
import { DraftError } from '../state/draft';
import { writeLink } from '../state/link';
import { useWorkspace } from '../state/workspace';
import { Mark } from '../ui/Mark';
import { Prose } from '../ui/Prose';
import { counted, listed } from '../ui/words';

const PAUSE_MS = 150;
const MOST_NAMED = 3;

/** A link to the project as it is now. After an edit there is none until the new one is packed. */
export function ShareLink() {
  const workspace = useWorkspace();
  const revision = workspace.revision();
  const [packed, setPacked] = useState<{ revision: number; link?: string; fault?: string }>();

  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const result = await writeLink(workspace.draft()).then(
        (fragment) => ({ link: new URL(fragment, location.href).href }),
        (error) => ({ fault: error instanceof DraftError ? error.message : String(error) }),
      );
      if (isCurrent) setPacked({ revision, ...result });
    }, PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [workspace, revision]);

  if (packed?.fault) {
    return (
      <p>
        <Mark tone="bad">Problem</Mark> This project cannot be shared, because {packed.fault}.
      </p>
    );
  }
  const files = workspace.project.files();
  // Sorted, so that a name such as `.env` is among the first.
  const unread = Object.keys(files)
    .filter((path) => files[path] === null)
    .sort();
  const names = ` It also holds the names of ${counted(unread.length, 'file')} that Remit did not read: ${listed(unread, MOST_NAMED)}.`;
  const link = packed?.revision === revision ? packed.link : undefined;
  return (
    <>
      <p>
        This link holds your choices and the text of your files, both as opened and as edited.
        {unread.length > 0 && <Prose text={names} />}
      </p>
      <div className="link-to-copy" aria-live="off">
        {link ? <LinkToCopy key={link} link={link} /> : <span className="quiet">Packing the link…</span>}
      </div>
    </>
  );
}

function LinkToCopy({ link }: { link: string }) {
  const [label, setLabel] = useState('Copy');

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      setLabel('Copied');
    } catch {
      setLabel('Copy it by hand');
    }
  }

  return (
    <>
      <input aria-label="Link" readOnly value={link} onFocus={(event) => event.target.select()} />
      <button type="button" className="primary" onClick={copy}>
        {label}
      </button>
    </>
  );
}
