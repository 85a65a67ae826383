import { createContext, type ReactNode, use } from 'react';

/** Whether a step was taken a moment ago. */
export const IsResting = createContext(false);

interface Props {
  className?: string;
  onPress(): void;
  children: ReactNode;
}

/** A button that acts once for two quick taps or a held key, and not for a tap that was meant for what stood here. */
export function StepButton({ className, onPress, children }: Props) {
  const isResting = use(IsResting);
  return (
    <button
      type="button"
      className={className}
      aria-disabled={isResting}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      onClick={() => !isResting && onPress()}
    >
      {children}
    </button>
  );
}
