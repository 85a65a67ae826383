import { type Diagnostic, DiagnosticSeverity, type PublishDiagnosticsParams } from 'vscode-languageserver/node';
import type { Diagnostic as Finding, Severity } from '../index.js';
import type { Buffers } from './buffers.js';
import type { LiveProject } from './live-project.js';
import { fileIn } from './paths.js';
import type { View } from './view.js';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  risk: DiagnosticSeverity.Warning,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** Makes each file's view once, since that reads all of its text. */
export function viewsOf(live: LiveProject): (file: string) => View {
  const views = new Map<string, View>();
  return (file) => {
    const view = views.get(file) ?? live.view(file);
    views.set(file, view);
    return view;
  };
}

export function toDiagnostic(finding: Finding, viewOf: (file: string) => View): Diagnostic {
  const { code, severity, message, file, range, related } = finding;
  const relatedInformation = related.map(({ file, range, message }) => ({
    location: { uri: viewOf(file).uri, range: viewOf(file).range(range) },
    message,
  }));
  const place = viewOf(file).range(range);
  return { source: 'remit', code, severity: SEVERITIES[severity], message, range: place, relatedInformation };
}

/** Tells the editor of each file whose diagnostics have changed. */
export class Publisher {
  readonly #send: (params: PublishDiagnosticsParams) => void;
  #sent = new Map<string, string>();

  constructor(send: (params: PublishDiagnosticsParams) => void) {
    this.#send = send;
  }

  publish(projects: LiveProject[], buffers: Buffers): void {
    const files = diagnose(projects, buffers);
    // Clearing comes first, because an editor may spell one file's URI in a new way once it is open.
    for (const uri of this.#sent.keys()) if (!files.has(uri)) this.#send({ uri, diagnostics: [] });
    const sent = new Map<string, string>();
    for (const [uri, params] of files) {
      sent.set(uri, JSON.stringify(params));
      if (sent.get(uri) !== this.#sent.get(uri)) this.#send(params);
    }
    this.#sent = sent;
  }
}

/** By URI: each file that has a finding, and each open one that a project reads. */
function diagnose(projects: LiveProject[], buffers: Buffers): Map<string, PublishDiagnosticsParams> {
  const files = new Map<string, PublishDiagnosticsParams>();
  function listOf({ uri, version }: View): Diagnostic[] {
    const params = files.get(uri) ?? { uri, version: version ?? undefined, diagnostics: [] };
    files.set(uri, params);
    return params.diagnostics;
  }

  for (const live of projects) {
    const viewOf = viewsOf(live);
    for (const path of buffers.keys()) if (live.reads(path)) listOf(viewOf(fileIn(live.root, path) ?? ''));
    for (const finding of live.project?.validate().diagnostics ?? []) {
      listOf(viewOf(finding.file)).push(toDiagnostic(finding, viewOf));
    }
    if (live.failure && live.manifest) {
      const view = viewOf(live.manifest);
      const message = `Nothing in this project is checked. ${live.failure.message}`;
      const severity = DiagnosticSeverity.Error;
      listOf(view).push({ source: 'remit', code: live.failure.code, severity, message, range: view.between(0, 0) });
    }
  }
  return files;
}
