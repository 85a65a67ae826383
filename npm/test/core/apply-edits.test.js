import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyEdits } from 'agent-remit';

const edit = (start, end, text, file = 'a') => ({ file, start, end, text });

test('offsets are UTF-16 units of the text as it was, in any order', () => {
  const files = Object.freeze({ a: '😀 one two', b: null });
  const edits = Object.freeze([edit(7, 10, '2'), edit(3, 6, 'first')]);
  assert.deepEqual(applyEdits(files, edits), { a: '😀 first 2', b: null });
});

test('insertions at one place keep their order, ahead of a replacement there', () => {
  assert.deepEqual(applyEdits({ a: 'x' }, [edit(0, 1, 'y'), edit(0, 0, '1'), edit(0, 0, '2')]), { a: '12y' });
});

test('an edit at 0 makes a file, whatever its name', () => {
  for (const name of ['agents/new.md', '__proto__', 'constructor']) {
    assert.deepEqual(Object.entries(applyEdits({}, [edit(0, 0, 'text', name)])), [[name, 'text']]);
  }
});

test('edits that do not fit the text are refused', () => {
  const refused = (edits, code) => assert.throws(() => applyEdits({ a: 'abc', b: null }, edits), { code });
  refused([edit(0, 2, ''), edit(1, 3, '')], 'overlapping-edits');
  refused([edit(0, 0, 'x', 'b')], 'not-loaded');
  for (const bad of [edit(0, 4, ''), edit(2, 1, ''), edit(-1, 1, ''), edit(0.5, 1, ''), edit(0, 1), null]) {
    refused([bad], 'invalid-argument');
  }
  refused(edit(0, 0, ''), 'invalid-argument');
});
