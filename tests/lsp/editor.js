// An editor, as far as a language server can tell: the protocol's own client library, over standard input and output.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { MAIN } from '../../npm/test/cli/remit.js';

const CAPABILITIES = {
  workspace: { workspaceFolders: true, workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } },
};
const PATIENCE_MS = 60_000;

export async function startEditor(t, dir, { folders = [''], capabilities = CAPABILITIES, args = [MAIN, 'lsp'] } = {}) {
  const editor = new Editor(dir, args);
  t.after(() => editor.server.kill());
  const workspaceFolders = folders.map((name) => ({ name, uri: editor.uri(name) }));
  await editor.connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities, workspaceFolders });
  await editor.notify('initialized', {});
  return editor;
}

class Editor {
  /** The last diagnostics of each file that the server has spoken of. */
  diagnostics = new Map();
  #documents = new Map();
  #events = new EventEmitter();

  constructor(dir, args) {
    this.dir = dir;
    this.server = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onClose(() => this.connection.dispose());
    this.connection.onNotification('window/logMessage', ({ message }) =>
      this.#events.emit('error', new Error(message)),
    );
    this.connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
      this.diagnostics.set(this.file(uri), diagnostics);
      this.#events.emit('published');
    });
    this.connection.listen();
  }

  uri = (file) => pathToFileURL(join(this.dir, file)).href;
  file = (uri) => relative(this.dir, fileURLToPath(uri));
  notify = (method, params) => this.connection.sendNotification(method, params);
  text = (file) => this.#documents.get(file).getText();

  open(file, text = readFileSync(join(this.dir, file), 'utf8')) {
    const uri = this.uri(file);
    this.#documents.set(file, TextDocument.create(uri, '', 1, text));
    return this.notify('textDocument/didOpen', { textDocument: { uri, languageId: '', version: 1, text } });
  }

  close(file) {
    this.#documents.delete(file);
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uri(file) } });
  }

  /** The range of the first `text` in an open file. */
  find(file, text) {
    const document = this.#documents.get(file);
    const start = document.getText().indexOf(text);
    assert.notEqual(start, -1, text);
    return { start: document.positionAt(start), end: document.positionAt(start + text.length) };
  }

  replace(file, old, newText) {
    return this.edit(file, [{ range: this.find(file, old), newText }]);
  }

  edit(file, edits) {
    const document = this.#documents.get(file);
    const lastFirst = edits.toSorted((a, b) => document.offsetAt(a.range.start) - document.offsetAt(b.range.start));
    const contentChanges = lastFirst.reverse().map(({ range, newText }) => ({ range, text: newText }));
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  /** Makes a code action's edit, in buffers. */
  async apply({ edit }) {
    for (const { kind, uri, textDocument, edits } of edit.documentChanges) {
      if (kind === 'create') {
        await this.open(this.file(uri), '');
        continue;
      }
      const file = this.file(textDocument.uri);
      if (!this.#documents.has(file)) await this.open(file);
      if (textDocument.version !== null) assert.equal(textDocument.version, this.#documents.get(file).version);
      await this.edit(file, edits);
    }
  }

  /** A request about the place where the first `text` of a file ends. */
  ask(method, file, text, more) {
    const range = this.find(file, text);
    const params = { textDocument: { uri: this.uri(file) }, position: range.end, range, ...more };
    return this.connection.sendRequest(`textDocument/${method}`, params);
  }

  actions(file, text, only) {
    return this.ask('codeAction', file, text, { context: { diagnostics: [], only } });
  }

  /** Waits until a file's diagnostics include one with this code, and gives it. */
  finds(file, code) {
    return this.until(() => this.diagnostics.get(file)?.find((diagnostic) => diagnostic.code === code));
  }

  /** Waits until the server has said that a file has no diagnostic with this code. */
  clears(file, code) {
    return this.until(() => this.diagnostics.get(file)?.every((diagnostic) => diagnostic.code !== code));
  }

  async until(check) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!check()) {
      await once(this.#events, 'published', { signal }).catch((cause) => {
        throw new Error(`The diagnostics stayed at ${JSON.stringify([...this.diagnostics])}`, { cause });
      });
    }
    return check();
  }
}
