// Only type-checked. A line that is expected to fail proves that the type before it is not `any`.
import { createGate, type Executors, type GateOptions, preview } from 'agent-remit/gate';
import * as v from 'valibot';
import { z } from 'zod';

createGate({
  modes: {},
  actions: {
    zod: {
      description: 'Zod',
      input: z.object({ euros: z.number(), note: z.string().default('') }),
      kinds: ({ euros }) => (euros > 100 ? ['money', 'irreversible'] : ['money']),
      target: 'note',
    },
    valibot: {
      description: 'Valibot',
      input: v.object({ to: v.array(v.string()) }),
      kinds: [],
      recipients: ({ to }) => to,
    },
    json: {
      description: 'JSON Schema',
      input: {
        type: 'object',
        properties: { stage: { enum: ['test', 'live'] }, ports: { type: 'array', items: { type: 'integer' } } },
        required: ['stage'],
      },
      kinds: ({ stage }) => (stage === 'live' ? ['irreversible'] : []),
    },
  },
  executors: {
    'email.send': { run: ({ to }) => to satisfies string[] },
    zod: {
      run(args) {
        args satisfies { euros: number; note: string };
        // @ts-expect-error
        args.euros satisfies string;
      },
    },
    valibot: {
      run(args) {
        args.to satisfies string[];
        // @ts-expect-error
        args.cc;
      },
    },
    json: {
      run(args) {
        args satisfies { stage: 'test' | 'live'; ports?: number[] };
        // @ts-expect-error
        args.ports satisfies number[];
      },
    },
  },
});

// @ts-expect-error: no such action
createGate({ modes: {}, executors: { pay: { run() {} } } });

const executors: Executors = { 'ticket.create': { run: ({ subject }) => subject.length } };
const options: GateOptions = { modes: {}, executors };
createGate(options);

const actions = { pay: { description: 'Pay', input: z.object({ euros: z.number() }), kinds: ['money'] } } as const;
preview({ modes: {}, actions, person: { id: 'owner' }, action: 'pay', args: {} });
createGate({ modes: {}, actions, executors: { pay: { run: ({ euros }) => euros satisfies number } } });

// A built-in executor that a generic helper makes is typed by where it stands, with and without the app's own actions.
const logged = <Args>(describe: (args: Args) => string) => ({ run: (args: Args) => describe(args) });
createGate({ modes: {}, executors: { 'email.send': logged(({ to }) => to.join()) } });
createGate({ modes: {}, actions, executors: { 'email.send': logged(({ to }) => to.join()) } });
