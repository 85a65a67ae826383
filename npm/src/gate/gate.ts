import { RemitError } from '../error.js';
import type { ActionRecord, GateDraft } from '../generated/gate.js';
import { gateModule } from '../wasm/gate.js';
import type { NoActions } from './definition.js';
import { ensure, isObject, readPerson, readPolicy } from './input.js';
import { Judge } from './judge.js';
import { Ledger, toRecord } from './ledger.js';
import { callTool, type Undo } from './model.js';
import { completion, Runner, subjectOf } from './runner.js';
import { readSettings } from './settings.js';
import type { Gate, GateOptions } from './types.js';

/** A gate between an agent and a person's accounts. Its guarantees hold on the server that has their credentials. */
export function createGate<const Inputs = NoActions>(options: GateOptions<Inputs>): Gate {
  const settings = readSettings(options);
  const { catalog, executors, expiresAfterMs, leaseMs, hookTimeoutMs, allowUndo } = settings;
  const ledger = new Ledger(settings.store, settings.now);
  const judge = new Judge(readPolicy(options.modes), settings);
  const runner = new Runner(settings, ledger, judge);

  /** Decides, writes the record, and only then runs. `undefined` if another caller wrote it first. */
  async function begin(draft: GateDraft): Promise<ActionRecord | undefined> {
    await ledger.recallExposure(draft);
    const { request } = draft;
    const canRun = runner.effectOf(request) !== undefined;
    const written = await judge.decide({ request, stage: 'propose', canRun }, async (decision) => {
      const executorCanUndo = executors.get(request.action)?.undo !== undefined;
      const ids = { id: crypto.randomUUID(), reference: randomReference() };
      const opening = { ...ids, now: settings.now(), expiresAfterMs, leaseMs, executorCanUndo };
      const row = gateModule.call((glue) => glue.gateOpen(draft, decision, opening));
      return (await ledger.insert(row)) ? row : undefined;
    });
    return written && runner.proceed(written);
  }

  /** Finds the attempt at an undo that answers this request, or begins the next one. */
  const undo: Undo = async (id, person, draftOf) => {
    const original = await ledger.findOwn(person, 'id', id);
    for (let attempt = 1; ; attempt += 1) {
      const draft = draftOf(original.data, attempt);
      const earlier = await ledger.find('requestId', draft.requestId);
      if (!earlier) {
        if (!runner.effectOf(draft.request))
          throw new RemitError('not_undoable', `This app cannot undo ${original.action}.`);
        return (await begin(draft)) ?? toRecord(await ledger.load('requestId', draft.requestId));
      }
      if (gateModule.call((glue) => glue.gateAnswersUndo(earlier.data, draft.request))) return toRecord(earlier);
    }
  };

  const gate: Gate = {
    async act(proposal) {
      const draft = await catalog.read(proposal, hookTimeoutMs);
      const earlier = await ledger.find('requestId', draft.requestId);
      const begun = earlier ? undefined : await begin(draft);
      if (begun) return begun;
      const { data } = earlier ?? (await ledger.load('requestId', draft.requestId));
      return gateModule.call((glue) => glue.gateRetried(data, draft));
    },

    async preview(proposal) {
      const draft = await catalog.read({ ...proposal, key: 'preview' }, hookTimeoutMs);
      await ledger.recallExposure(draft);
      return catalog.preview(judge.policy, draft.request, runner.effectOf(draft.request) !== undefined);
    },

    async confirm(pending, answer) {
      ensure(isObject(pending), 'confirm takes the pending confirmation of a record that is waiting.');
      const { reference, digest } = pending;
      const approve = answer?.approve;
      ensure(typeof digest === 'string', 'The digest must be a string.');
      ensure(typeof approve === 'boolean', 'approve must be true or false.');
      const words = answer.reason ?? '';
      ensure(typeof words === 'string', 'The reason must be a string.');
      const reason = gateModule.call((glue) => glue.gateReason(approve, words));
      const person = readPerson(answer.person);
      const row = await ledger.findOwn(person, 'reference', reference);
      const request = gateModule.call((glue) => glue.gateAnswerable(row.data, person, digest));
      if (row.state !== 'awaiting_end_user') return { ...toRecord(row), alreadyDecided: true };
      const canRun = runner.effectOf(request) !== undefined;
      // Another process may have the executor. An action whose definition has gone is refused instead.
      if (approve && !canRun && catalog.names.includes(subjectOf(request))) {
        throw new RemitError('no_executor', `This gate cannot perform ${request.action}. The action is still held.`);
      }
      const written = approve
        ? await judge.decide({ request, stage: 'confirm', canRun }, (decision) =>
            ledger.attempt(row, { approve: { decision, leaseMs } }),
          )
        : await ledger.attempt(row, { decline: { reason } });
      const record = written ? await runner.proceed(written) : toRecord(await ledger.load('id', row.id));
      return { ...record, alreadyDecided: !written };
    },

    async undo(id, options) {
      const person = readPerson(options?.person);
      return undo(id, person, (data, attempt) => gateModule.call((glue) => glue.gateUndoDraft(data, person, attempt)));
    },

    async get(id, options) {
      return toRecord(await ledger.findOwn(readPerson(options?.person), 'id', id));
    },

    async list(query = {}) {
      ensure(isObject(query), 'The filter must be an object.');
      const { person, ...rest } = query;
      // `person: undefined` is a sign-in that failed, not a wish to see everyone's records.
      const personId = 'person' in query ? readPerson(person).id : undefined;
      const filter = gateModule.call((glue) => glue.gateListFilter(rest));
      return ledger.page(filter, personId);
    },

    async recover() {
      const records: ActionRecord[] = [];
      for await (const row of ledger.unknown()) records.push(toRecord(await runner.recover(row)));
      return records;
    },

    async settle(id, outcome) {
      ensure(typeof id === 'string', 'The id must be a string.');
      ensure(['completed', 'failed'].includes(outcome?.state), "The outcome's state must be completed or failed.");
      const row = await ledger.find('id', id);
      if (!row) throw new RemitError('not_found', 'There is no such action.');
      if (row.state !== 'unknown') throw new RemitError('not_unknown', `The action is ${row.state}, not unknown.`);
      const detail = 'Settled by the app.';
      const event = outcome.state === 'completed' ? completion(outcome.result, detail) : { ruleOut: { detail } };
      return toRecord(await runner.conclude(row, event));
    },

    get policy() {
      return structuredClone(judge.policy);
    },

    setModes(modes) {
      judge.policy = readPolicy(modes);
    },

    tools: () => gateModule.call((glue) => glue.gateTools([...executors.keys()], catalog.definitions, allowUndo)),
    callTool: (call) => callTool(call, { act: gate.act, undo, ledger, settings }),
  };
  return gate;
}

/** 192 bits, since a UUID has only 122. */
function randomReference(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
