import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as full from 'agent-remit';
import * as light from 'agent-remit/validate';

/** Every file of the examples of diagnostics, wrong or right, as `[path, text]`. */
const examples = readFileSync(new URL('../../../tests/docs/diagnostics.txt', import.meta.url), 'utf8');
const files = Array.from(examples.matchAll(/^=== (\S+).*\n((?:(?!===|###).*\n)*)/gm), ([, path, text]) => [path, text]);

test("its reports are the main entry's, on every example of a diagnostic, whole or half typed", () => {
  const codes = new Set();
  for (const [path, whole] of files) {
    for (const text of [whole, whole.slice(0, whole.length >> 1), `\uFEFF${whole.replaceAll('\n', '\r\n')}`]) {
      for (const strict of [false, true]) {
        const report = light.validate(text, { path, strict });
        assert.deepEqual(report, full.validate(text, { path, strict }), text);
        for (const { code } of report.diagnostics) codes.add(code);
      }
    }
  }
  assert.ok(codes.size > 80, `only ${codes.size} codes were met`);
});

test("a wrong argument throws the main entry's error", () => {
  assert.equal(light.RemitError, full.RemitError);
  assert.throws(() => light.validate(undefined), { code: 'invalid-argument' });
  assert.throws(() => light.validate('', { stirct: true }), { code: 'invalid-argument' });
});
