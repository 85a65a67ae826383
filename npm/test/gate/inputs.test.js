// How the arguments of an app's own action are checked, whichever kind of schema it has.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { preview } from 'agent-remit/gate';
import Ajv from 'ajv';
import * as v from 'valibot';
import { z } from 'zod';
import { ALL_ALLOW, person, setUp, yes } from './support.js';

const taking = (input, more) => ({ order: { description: 'Order.', input, kinds: ['money'], ...more } });
const object = (properties, required = []) => ({ type: 'object', properties, required });

function orders(input, more) {
  const made = setUp({ modes: { ...ALL_ALLOW, money: 'ask' }, actions: taking(input, more) });
  return { ...made, order: (args) => made.act({ action: 'order', args }) };
}

const valibot = v.object({
  item: v.string(),
  due: v.nullable(v.string()),
  count: v.optional(v.pipe(v.number(), v.minValue(1))),
  lines: v.optional(v.array(v.object({ note: v.optional(v.string()) }))),
  extra: v.optional(v.any()),
});
const INPUTS = {
  Zod: z.object({
    item: z.string(),
    due: z.string().nullable(),
    count: z.coerce.number().min(1).optional(),
    lines: z.array(z.object({ note: z.string().optional() }).meta({ id: 'Line' })).optional(),
    extra: z.any().optional(),
  }),
  Valibot: toStandardJsonSchema(valibot),
  'Valibot, with no JSON Schema': valibot,
  'JSON Schema': object(
    {
      item: { type: 'string' },
      due: { type: ['string', 'null'] },
      count: { type: 'number', minimum: 1 },
      lines: { type: 'array', items: object({ note: { type: 'string' } }) },
      extra: {},
    },
    ['item', 'due'],
  ),
};

for (const [name, input] of Object.entries(INPUTS)) {
  describe(name, () => {
    const base = { item: 'Toner', due: null };

    test('null means absent for an optional argument, and stays where it is a value', async () => {
      const { order } = orders(input);
      assert.deepEqual((await order({ ...base, count: null, lines: null })).args, base);
      assert.deepEqual((await order({ ...base, extra: { a: null } })).args.extra, { a: null });
      if (input !== valibot) assert.deepEqual((await order({ ...base, lines: [{ note: null }] })).args.lines, [{}]);
    });

    test('a wrong, missing or unlisted argument is refused by name', async () => {
      const { order } = orders(input);
      for (const [args, message] of [
        [{ ...base, count: 0 }, /^`count`/],
        [{ ...base, item: null }, /^`item`/],
        [{ ...base, lines: [{ note: 1 }] }, /^`lines\.0\.note`/],
        [{ ...base, approved: true }, /^"approved" is not an argument/],
        ['{"item": "T", "due": null, "__proto__": {"count": 9}}', /^"__proto__" is not an argument/],
        ['[]', /one JSON object/],
        ['{"item": ', /not JSON/],
      ]) {
        const { decision } = await order(args);
        assert.equal(decision.reason, 'invalid_arguments');
        assert.match(decision.message, message);
      }
    });

    test('what is shown is what runs, and what could not be kept exactly is refused', async () => {
      const { gate, order, calls } = orders(input);
      const withExtra = (json) => order(`{"item": "T", "due": "now", "extra": ${json}}`);
      const numbers = Array.from({ length: 300 }, (_, i) => Math.sin(i) * 10 ** ((i % 30) - 15));
      for (const json of [
        JSON.stringify(numbers),
        '[1.0, 1e3, -0.0, {"b": 1, "2": 2}]',
        `${'['.repeat(31)}${']'.repeat(31)}`,
      ]) {
        assert.equal((await gate.confirm((await withExtra(json)).pending, yes)).state, 'completed');
        assert.equal(JSON.stringify(calls.at(-1).args.extra), JSON.stringify(JSON.parse(json)));
      }
      for (const json of [
        '9007199254740993',
        `${'['.repeat(32)}${']'.repeat(32)}`,
        '{"a": 1, "$serde_json::private::RawValue": "1"}',
      ]) {
        assert.equal((await withExtra(json)).decision.reason, 'invalid_arguments');
      }
      assert.equal((await gate.list()).records.length, 6);
    });

    test('the model is told the arguments, or the app is told how to tell it', () => {
      const toolOf = (more) =>
        orders(input, more)
          .gate.tools()
          .find((tool) => tool.name === 'order');
      if (input === valibot) assert.throws(toolOf, { code: 'invalid-argument', message: /toStandardJsonSchema/ });
      const { inputSchema } = toolOf(input === valibot && { jsonSchema: INPUTS['JSON Schema'] });
      const accepts = new Ajv({ strict: false }).compile(inputSchema);
      assert.deepEqual([base, {}, { ...base, approved: true }].map(accepts), [true, false, false]);
    });
  });
}

test('an asynchronous schema is awaited, by all but the preview that needs no gate', async () => {
  const input = z.object({ item: z.string().refine(async (item) => item === 'Toner', 'Not in stock') });
  const { order } = orders(input);
  assert.equal((await order({ item: 'Toner' })).state, 'awaiting_end_user');
  assert.equal((await order({ item: 'Ink' })).decision.message, '`item`: Not in stock.');
  const proposal = { modes: {}, actions: taking(input), person, action: 'order', args: { item: 'Ink' } };
  assert.throws(() => preview(proposal), { message: /Use gate\.preview/ });
});

test('a transform runs once, before anyone is asked', async () => {
  const { gate, order, calls } = orders(
    z.object({ euros: z.number() }).transform(({ euros }) => ({ cents: euros * 100 })),
  );
  const { pending } = await order({ euros: 2 });
  await gate.confirm(pending, yes);
  assert.deepEqual([pending.args, calls[0].args], [{ cents: 200 }, { cents: 200 }]);
});

describe('a JSON Schema', () => {
  const accepts = (schema, value) =>
    preview({
      modes: ALL_ALLOW,
      actions: taking(object({ value: schema }, ['value'])),
      person,
      action: 'order',
      args: { value },
    }).mode === 'allow';

  test('with a keyword that is not checked is refused, wherever it stands', () => {
    for (const odd of [
      { not: {} },
      { $ref: '#' },
      { maxProperties: 1 },
      { maximun: 5 },
      { maximum: '5' },
      { exclusiveMinimum: true },
      { format: 'uri' },
      { pattern: '(' },
      { type: 'text' },
      { required: true },
      { items: [{}] },
      { nullable: true },
    ]) {
      const message = new RegExp(`uses \`\\W?${Object.keys(odd)[0].replace('$', '')}: .*cannot check`);
      for (const schema of [odd, { items: odd }, { anyOf: [{}, odd] }, { additionalProperties: odd }]) {
        assert.throws(() => accepts(schema, 1), { code: 'invalid-argument', message });
      }
    }
  });

  test('checks formats, and counts in cents', () => {
    for (const [schema, good, bad] of [
      [{ format: 'email' }, 'a@example.com', 'A <a@example.com>'],
      [{ format: 'date' }, '2032-02-29', '2030-02-29'],
      [{ format: 'date-time' }, '2030-01-31T09:00:00Z', '2030-01-31T09:00:00'],
      [{ format: 'uuid' }, '123e4567-e89b-42d3-a456-426614174000', '123e4567e89b42d3a456426614174000'],
      [{ multipleOf: 0.01 }, 19.99, 19.991],
      [{ multipleOf: 0.01 }, 1_234_567.89, 1_234_567.891],
      [{ multipleOf: 2 }, 2 ** 53 - 2, 2 ** 53 - 1],
    ]) {
      assert.deepEqual([accepts(schema, good), accepts(schema, bad)], [true, false]);
    }
  });

  test('gives the verdicts of Ajv on seeded schemas and values', () => {
    let seed = 1;
    function below(count) {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % count;
    }
    const pick = (items) => items[below(items.length)];
    const some = (make) => Array.from({ length: 1 + below(2) }, make);
    const key = () => pick(['a', 'b']);
    const scalar = () => pick([true, 0, 1, 2, 1.5, -1, '', 'a', 'ab', '😀']);
    const value = (depth) =>
      pick([
        scalar,
        () => some(() => (depth > 0 ? value(depth - 1) : pick([null, 1]))),
        () => Object.fromEntries(some(() => [key(), depth > 0 ? value(depth - 1) : scalar()])),
      ])();
    const limits = [
      'minimum',
      'maximum',
      'exclusiveMinimum',
      'exclusiveMaximum',
      'minLength',
      'maxLength',
      'minItems',
      'maxItems',
    ];
    const keyword = (depth) =>
      pick([
        () => ['type', pick(['string', 'number', 'integer', 'boolean', 'array', 'object', ['null', 'number']])],
        () => [pick(limits), below(3)],
        () =>
          pick([
            ['multipleOf', pick([0.5, 2])],
            ['pattern', pick(['^.$', 'b'])],
            ['uniqueItems', true],
          ]),
        () =>
          pick([
            ['const', value(0)],
            ['enum', [value(0)]],
            ['required', [key()]],
          ]),
        () => [pick(['items', 'additionalProperties']), schema(depth - 1)],
        () => ['properties', { [key()]: schema(depth - 1) }],
        () => [pick(['allOf', 'anyOf', 'oneOf']), some(() => schema(depth - 1))],
      ])();
    const schema = (depth) => (depth < 0 ? below(3) > 0 : Object.fromEntries(some(() => keyword(depth))));

    const ajv = new Ajv({ strict: false });
    const verdicts = [];
    for (let round = 0; round < 300; round += 1) {
      const each = schema(2);
      const expected = ajv.compile(each);
      for (const sent of Array.from({ length: 6 }, () => value(1))) {
        verdicts.push(accepts(each, sent));
        assert.equal(verdicts.at(-1), expected(sent), JSON.stringify({ schema: each, sent }));
      }
    }
    const refused = verdicts.filter((verdict) => !verdict).length;
    assert.ok(refused > 300 && refused < 1500, `${refused} refused`);
  });
});
