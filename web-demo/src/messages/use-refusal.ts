import { useState } from 'react';
import { useWorkspace } from '../state/workspace';

/** A refusal, for as long as the project and the request that it was about stay as they were. */
export function useRefusal(request: unknown): [refusal: unknown, refuse: (refusal: unknown) => void] {
  const occasion = JSON.stringify([useWorkspace().project.version, request]);
  const [last, setLast] = useState<{ occasion: string; refusal: unknown }>();
  return [last?.occasion === occasion ? last.refusal : undefined, (refusal) => setLast({ occasion, refusal })];
}
