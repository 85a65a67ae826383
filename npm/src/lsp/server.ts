import {
  type ClientCapabilities,
  CodeActionKind,
  createConnection,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { codeActions, FIX_ALL } from './actions.js';
import { complete, definition, hover } from './assistance.js';
import { Publisher } from './diagnostics.js';
import { Workspace } from './workspace.js';

/** Changes that come within this time, such as those of a checkout, are checked together. */
const GATHER_MS = 50;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  completionProvider: { triggerCharacters: ['.'] },
  definitionProvider: true,
  hoverProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Speaks the Language Server Protocol on standard input and output, until the editor ends the process. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const publisher = new Publisher((params) => connection.sendDiagnostics(params));
  const workspace = new Workspace(publishSoon);
  let editor: ClientCapabilities = {};
  let folders: string[] = [];
  let isPending = false;

  function publishSoon(): void {
    if (isPending) return;
    isPending = true;
    setTimeout(async () => {
      // Reading may be slower than the changes come, so the next round waits for this one to start.
      await workspace.idle;
      isPending = false;
      await workspace.ask((projects) => publisher.publish(projects, workspace.buffers)).catch(logFault);
    }, GATHER_MS);
  }

  function logFault(error: Error): void {
    connection.console.error(error.stack ?? String(error));
  }

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    editor = capabilities;
    folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'remit' } };
  });
  connection.onInitialized(() => {
    for (const uri of folders) workspace.addFolder(uri);
    if (!editor.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) workspace.removeFolder(uri).catch(logFault);
      for (const { uri } of added) workspace.addFolder(uri);
    });
  });

  documents.onDidChangeContent(({ document }) => workspace.setBuffer(document));
  documents.onDidSave(({ document }) => workspace.changedOnDisk(document.uri));
  documents.onDidClose(({ document }) => workspace.closeBuffer(document.uri));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) workspace.changedOnDisk(uri);
  });

  connection.onCodeAction((params) =>
    workspace.about(params.textDocument.uri, (subject) =>
      codeActions(subject, params, editor.workspace?.workspaceEdit ?? {}),
    ),
  );
  connection.onCompletion(({ textDocument, position }) =>
    workspace.about(textDocument.uri, (subject) => complete(subject, position)),
  );
  connection.onDefinition(({ textDocument, position }) =>
    workspace.about(textDocument.uri, (subject) => definition(subject, position)),
  );
  connection.onHover(({ textDocument, position }) =>
    workspace.about(textDocument.uri, (subject) => hover(subject, position)),
  );

  documents.listen(connection);
  connection.listen();
}
