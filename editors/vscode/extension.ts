import { type ExtensionContext, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

export async function activate(context: ExtensionContext): Promise<void> {
  // The server watches the projects that it knows. This tells it of new ones.
  const manifests = workspace.createFileSystemWatcher('**/kortix.{yaml,yml,toml}');
  const client = new LanguageClient(
    'remit',
    'Remit',
    { module: context.asAbsolutePath('dist/server.mjs'), transport: TransportKind.stdio },
    // A manifest can name a file of any kind, so the server decides which ones matter.
    { documentSelector: [{ scheme: 'file' }], synchronize: { fileEvents: manifests } },
  );
  context.subscriptions.push(manifests, client);
  await client.start();
}
