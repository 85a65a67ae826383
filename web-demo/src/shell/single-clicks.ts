import type { MouseEvent } from 'react';

/**
 * Lets a double click press one button, once. Its second click would repeat the act, or land on whatever has slid under
 * the pointer.
 */
export function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}
