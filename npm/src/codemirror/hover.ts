import type { Extension } from '@codemirror/state';
import { hoverTooltip } from '@codemirror/view';
import type { Ceiling, Hover } from '../core/types.js';
import { prose } from './prose.js';
import { offsetsOf, type Source } from './source.js';

export function hover(source: Source, ceiling: Ceiling | undefined): Extension {
  return hoverTooltip(
    ({ state }, position) => {
      const offsets = offsetsOf(source, state);
      const found = offsets && source.project.hover(source.file, offsets.toFile(position), { ceiling });
      if (!found) return null;
      const { start, end } = found.range;
      return { pos: offsets.toEditor(start.offset), end: offsets.toEditor(end.offset), create: () => render(found) };
    },
    { hideOnChange: true },
  );
}

function render({ title, text, note }: Hover): { dom: HTMLElement } {
  const dom = document.createElement('div');
  dom.className = 'cm-remit-hover';
  dom.append(prose('cm-remit-title', title), prose('cm-remit-message', text));
  if (note) dom.append(prose('cm-remit-note', note));
  return { dom };
}
