import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch, manifest, projectFolder, remit, serve } from './support.js';

const MiB = 1024 * 1024;

test('what it prints is enough to try it from a shell', async (t) => {
  const server = launch(t, projectFolder(t));
  const [, reviewerToken] = await server.printed('stdout', /KORTIX_TOKEN=(\S+) remit sessions ls --asked/);
  const env = Object.fromEntries(
    [...server.output.stdout.matchAll(/export (\w+)=(\S+)/g)].map((match) => match.slice(1)),
  );
  assert.match(env.KORTIX_API_URL, /^http:\/\/127\.0\.0\.1:\d+\/v1$/);

  const sent = await remit(['send', 'reviewer@example.com', 'May I \u001b[2Jgo ahead?'], env);
  const [, id] = /^Asked reviewer@example\.com: http\S+\/sessions\/(\S+)\n$/.exec(sent.stdout);
  await server.printed('stdout', new RegExp(`New session ${id} .*\n  KORTIX_TOKEN=\\S+\n`));
  const { stdout } = await remit(['sessions', 'ls', '--asked'], { ...env, KORTIX_TOKEN: reviewerToken });
  assert.match(
    stdout,
    new RegExp(`^NAME +STATUS .*\nMay I .u001b.2Jgo ahead\\? +running +Owner +${id} +\\S+\n\n1 session\\.\n$`),
  );
  assert.deepEqual([server.output.stderr, server.output.stdout.includes('\u001b')], ['', false]);
});

test('it says when no agent can send, and follows the files', async (t) => {
  const dir = projectFolder(t, { 'kortix.yaml': manifest('') });
  const server = await serve(t, dir);
  await server.printed('stderr', /No agent holds `project\.session\.start`/);
  const { sessions } = server.client(server.session.token).project(server.projectId);
  await assert.rejects(sessions.create(), { code: 'agent_scope_insufficient' });

  writeFileSync(join(dir, 'kortix.yaml'), manifest(), { flag: 'r+' });
  await server.printed('stderr', /Reloaded/);
  assert.equal((await sessions.create()).parent_session_id, server.session.id);
});

test('the first session belongs to an agent that can send', async (t) => {
  const files = { 'kortix.yaml': `${manifest('')}  courier:\n    kortix_permissions: [project.session.start]\n` };
  assert.equal((await serve(t, projectFolder(t, files))).session.agent, 'courier');
});

test('a settings file sets roles, ceilings and flags, however it was saved', async (t) => {
  const settings = 'members:\n  - email: Lead@Example.com\n    role: owner\nceilings:\n  ops: []\n  opps: member\n';
  const dir = projectFolder(t, { 'host.yaml': `\ufeff${settings.replaceAll('\n', '\r\n')}` });
  const server = await serve(t, dir, ['--settings', 'host.yaml']);
  await server.printed('stderr', /`opps`/);
  await server.printed('stderr', /Human messaging is off/);
  assert.deepEqual(Object.keys(server.tokens), ['lead']);
  const { sessions } = server.client(server.session.token).project(server.projectId);
  await assert.rejects(sessions.create(), { code: 'agent_ceiling_insufficient' });
});

test('what it cannot start with is named, and exits 2', async (t) => {
  const dir = projectFolder(t, { 'host.yaml': 'members:\n  - email: a@example.com\n    role: admin\n' });
  const { port } = new URL((await serve(t, dir)).url);
  for (const [args, expected] of [
    [['--settings', 'host.yaml'], /host\.yaml: .*`admin`.* line 3/],
    [['--settings', 'missing.yaml'], /missing\.yaml: .*no such file/],
    [['--data', 'kortix.yaml'], /kortix\.yaml is not a Remit host store/],
    [['--port', port], /Cannot listen on port/],
    [['--port', 'http'], /A port is/],
    [['--host', ''], /needs a value/],
    [['missing'], /missing/],
  ]) {
    const { code, stdout, stderr } = await remit(['serve', '--port', '0', ...args], {}, dir);
    assert.deepEqual([code, stdout], [2, ''], stderr);
    assert.match(stderr, expected);
  }
  assert.equal(readFileSync(join(dir, 'kortix.yaml'), 'utf8'), manifest());
});

test('only pages on this machine are let in', async (t) => {
  const { url } = await serve(t, projectFolder(t));
  const allowed = async (origin, method) =>
    (await fetch(`${url}/v1/accounts/me`, { method, headers: { origin } })).headers.get('access-control-allow-origin');
  for (const method of ['OPTIONS', 'GET']) {
    for (const origin of ['http://localhost:5173', 'https://app.localhost', 'http://127.0.0.1:1', 'http://[::1]:80']) {
      assert.equal(await allowed(origin, method), origin);
    }
    for (const origin of [
      'https://example.com',
      'http://localhost.example.com',
      'http://127.0.0.1.example.com',
      'null',
    ]) {
      assert.equal(await allowed(origin, method), null, origin);
    }
  }
});

test('malformed and oversized requests get a 4xx, and the server carries on', async (t) => {
  const server = await serve(t, projectFolder(t));
  const path = `/v1/projects/${server.projectId}/sessions`;
  const head = (more) =>
    `POST ${path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${server.tokens.owner}\r\n${more}\r\n\r\n`;
  const open = () => connect(new URL(server.url).port, '127.0.0.1').on('error', () => {});
  const statusOf = async (request) => {
    const socket = open();
    socket.write(request);
    const [reply] = await once(socket, 'data');
    socket.destroy();
    return Number(String(reply).split(' ')[1]);
  };

  assert.equal(await statusOf('NOT HTTP\r\n\r\n'), 400);
  assert.equal(await statusOf('GET /v1/%zz/%00 HTTP/1.1\r\nHost: localhost\r\n\r\n'), 404);
  assert.equal(await statusOf('GET /v1/projects HTTP/1.1\r\nHost: not a host\r\n\r\n'), 400);
  assert.equal(await statusOf(`${head('Content-Length: 2')}{"`), 400);
  assert.equal(await statusOf(head(`X-Long: ${'x'.repeat(20_000)}`)), 431);
  assert.equal(await statusOf(head(`Content-Length: ${17 * MiB}`)), 413);
  const chunk = `${(17 * MiB).toString(16)}\r\n${'x'.repeat(17 * MiB)}\r\n`;
  assert.equal(await statusOf(head('Transfer-Encoding: chunked') + chunk), 413);
  const whole = await fetch(server.url + path, { method: 'POST', body: 'x'.repeat(17 * MiB) });
  assert.equal(whole.status, 413);
  await once(
    open()
      .end(`${head('Content-Length: 100')}{`)
      .resume(),
    'close',
  );

  assert.equal((await server.client(server.tokens.owner).project(server.projectId).sessions.list()).length, 1);
  assert.equal(server.output.stderr, '');
});
