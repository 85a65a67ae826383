import { useState } from 'react';
import type { Notice } from '../state/library';
import { Mark } from '../ui/Mark';
import { Prose } from '../ui/Prose';

export function NoticeBar({ notice, onDismiss }: { notice: Notice | undefined; onDismiss(): void }) {
  return (
    <div aria-live="polite">
      {notice && (
        <section className="notice" aria-label="Notice">
          <p>
            {notice.isFault && <Mark tone="bad">Problem</Mark>} <Prose text={notice.text} />
          </p>
          {notice.link && <LinkToCopy key={notice.link} link={notice.link} />}
          <button type="button" onClick={onDismiss}>
            Dismiss
          </button>
        </section>
      )}
    </div>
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
