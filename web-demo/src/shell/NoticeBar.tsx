import type { Notice } from '../state/library';
import { Mark } from '../ui/Mark';
import { Prose } from '../ui/Prose';
import { ShareLink } from './ShareLink';

export function NoticeBar({ notice, onDismiss }: { notice: Notice | undefined; onDismiss(): void }) {
  return (
    <div aria-live="polite">
      {notice && (
        <section className="notice" aria-label="Notice">
          {notice.kind === 'share' ? (
            <ShareLink />
          ) : (
            <p>
              <Mark tone="bad">Problem</Mark> <Prose text={notice.text} />
            </p>
          )}
          <button type="button" onClick={onDismiss}>
            Dismiss
          </button>
        </section>
      )}
    </div>
  );
}
