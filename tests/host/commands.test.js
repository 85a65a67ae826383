// The commands against a scripted host, to see exactly what they send.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { webBase } from '../../npm/dist/cli/host/remote.js';
import { parseSendArguments, UsageError } from '../../npm/dist/cli/host/send-arguments.js';
import { listen, projectFolder, remit, serve } from './support.js';

const ID = '5d0c7a52-91e4-4b6f-a3c8-2f7e1b9d4a60';
const EMAIL = 'reviewer@example.com';

/** `routes` maps a method and a path to a status and a body. */
async function scriptedHost(t, routes = {}) {
  const requests = [];
  const origin = await listen(t, async (request, response) => {
    const line = `${request.method} ${request.url}`;
    requests.push({ line, token: request.headers.authorization, body: JSON.parse((await text(request)) || 'null') });
    const [status, body] = routes[line.split('?')[0]] ?? [404, { error: 'Missing.' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  return { requests, env: { KORTIX_API_URL: `${origin}/v1/`, KORTIX_TOKEN: 'secret', KORTIX_PROJECT_ID: 'here' } };
}

test('send reads targets, text and options as Kortix does', () => {
  for (const [words, expected] of [
    [[EMAIL, 'a@b.c', 'Ask', EMAIL, ' now '], { to: [EMAIL, 'a@b.c'], text: `Ask ${EMAIL}  now` }],
    [['--json', ID.toUpperCase(), '--name=-x', 'Hi'], { json: true, name: '-x', to: ID.toUpperCase(), text: 'Hi' }],
    [[EMAIL, 'me@home', '--project', 'p', 'works'], { project: 'p', to: [EMAIL], text: 'me@home works' }],
    [['-p', ID, EMAIL], { to: [EMAIL], text: ID }],
    [[ID, '--prompt=- a list'], { to: ID, text: '- a list' }],
  ]) {
    assert.deepEqual(parseSendArguments(words), expected);
  }
  const badOptions = [
    ['--loud'],
    ['--', 'x'],
    ['-'],
    ['-pHi'],
    ['--json=yes'],
    ['--name'],
    ['--name', ''],
    ['--name', '--json'],
  ];
  for (const words of [
    ...badOptions.map((option) => [EMAIL, 'Hi', ...option]),
    ...[[], ['Hi'], ['ops@localhost', 'Hi'], [EMAIL], [EMAIL, ' '], [EMAIL, '--prompt=']],
    ...[
      [EMAIL, 'word', '-p', 'Hi'],
      [EMAIL, ID, 'Hi'],
      [ID, ID, 'Hi'],
      [EMAIL, '-p', '-x'],
    ],
  ]) {
    assert.throws(() => parseSendArguments(words), UsageError, words.join(' '));
  }
});

test('web links follow from the address of the API', () => {
  for (const [api, web] of [
    ['http://localhost:8008', 'http://localhost:3000'],
    ['https://api.example.com', 'https://example.com'],
    ['https://api-staging.example.com', 'https://staging.example.com'],
    ['https://api-production.example.com', 'https://example.com'],
    ['https://dev-api.example.com', 'https://dev.example.com'],
    ['https://example.com:8443/kortix', 'https://example.com:8443'],
  ]) {
    assert.equal(webBase(`${api}/v1`), web);
  }
});

test('exit codes tell wrong usage from failure, and neither sends or prints JSON', async (t) => {
  const { env, requests } = await scriptedHost(t);
  for (const [args, change, code, message] of [
    [['send', '--help'], { KORTIX_FEATURES: 'none' }, 1, /^remit: .* is off.*\n$/],
    [['send', EMAIL, 'Hi', '-V'], {}, 2, /"-V" is not an option[\s\S]*Usage:/],
    [['send', '--', EMAIL, 'Hi'], {}, 2, /"--" is not an option/],
    [['send', EMAIL, 'Hi'], { KORTIX_TOKEN: '' }, 1, /KORTIX_TOKEN/],
    [['send', EMAIL, 'Hi'], { KORTIX_PROJECT_ID: '' }, 1, /KORTIX_PROJECT_ID/],
    [['access', 'ls', '--host', 'staging'], {}, 1, /must be a URL/],
    [['sessions', 'ls', '--mine', '--children', ID], {}, 2, /cannot be used with/],
    [['sessions', 'ls', '--search', ' '], {}, 2, /needs a value/],
  ]) {
    const result = await remit([...args, '--json'], { ...env, ...change });
    assert.deepEqual([result.code, result.stdout], [code, ''], args.join(' '));
    assert.match(result.stderr, message);
  }
  const help = await remit(['send', '--loud', '-h'], { KORTIX_FEATURES: 'other,human_messaging' });
  assert.deepEqual([help.code, help.stdout.startsWith('Usage: remit send'), requests], [0, true, []]);
});

test('send posts to a session without reading it, and looks elsewhere only after a 404', async (t) => {
  const receipt = [202, { message_id: 'msg_from_the_host' }];
  const { env, requests } = await scriptedHost(t, {
    'GET /v1/projects': [200, [{ project_id: 'here' }, { project_id: 'there' }]],
    [`GET /v1/projects/there/sessions/${ID}`]: [
      200,
      { agent_name: 'ops', metadata: { opencode_model: 'lab/small/v2' } },
    ],
    [`POST /v1/projects/there/sessions/${ID}/prompts`]: receipt,
  });
  const direct = await remit(['send', ID, 'Hi', '--json', '--project=there'], { ...env, KORTIX_CLI_TOKEN: 'old' });
  const printed = { kind: 'session', session_id: ID, message_id: 'msg_from_the_host', queued: true };
  assert.equal(direct.stdout, `${JSON.stringify(printed, null, 2)}\n`);
  const [{ token, body }, ...others] = requests.splice(0);
  assert.deepEqual(
    [token, body.parts, body.remint_on_delivery, body.overrides, others],
    ['Bearer old', [{ type: 'text', text: 'Hi' }], true, undefined, []],
  );

  assert.equal((await remit(['send', ID, 'Hi'], env)).code, 0);
  assert.equal(requests[0].line, `POST /v1/projects/here/sessions/${ID}/prompts`);
  assert.deepEqual(requests.at(-1).body.overrides, { agent: 'ops', model: { providerID: 'lab', modelID: 'small/v2' } });
});

test('sessions ls turns its options into the query', async (t) => {
  const { env, requests } = await scriptedHost(t, { 'GET /v1/projects/here/sessions': [200, []] });
  const { stdout } = await remit(
    ['sessions', 'ls', '--asked', '--shared', '--search', 'a b', '--label', 'x', '--label=y'],
    env,
  );
  const query = [...new URLSearchParams(requests[0].line.split('?')[1])].map((pair) => pair.join('='));
  assert.deepEqual(query.sort(), ['label=x', 'label=y', 'parent=root', 'participant=me', 'q=a b', 'started_by=others']);
  assert.equal(stdout, 'No sessions.\n');
});

test('the flag is switched from the shell, and a refusal says how', async (t) => {
  const server = await serve(t, projectFolder(t));
  const run = (...args) => remit(args, server.env(server.tokens.owner));
  assert.equal((await run('projects', 'features', 'disable', 'human_messaging')).stdout, 'human_messaging is off.\n');
  const refused = await run('send', EMAIL, 'Hi');
  assert.equal(refused.code, 1);
  const [, command] = /remit (projects .*)/.exec(refused.stderr);
  assert.equal(JSON.parse((await run(...command.split(' '), '--json')).stdout).experimental.human_messaging, true);
  assert.match(
    (await run('access', 'ls')).stdout,
    /^owner@example\.com +owner +manager\nreviewer@example\.com +member +member$/m,
  );

  await server.stop();
  const unreachable = await run('send', EMAIL, 'Hi');
  assert.deepEqual([unreachable.code, unreachable.stderr.includes(`Cannot reach ${server.url}`)], [1, true]);
});
