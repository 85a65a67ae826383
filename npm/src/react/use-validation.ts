// A report costs more than a verdict and grants nothing, so it alone waits until React has painted the keystroke.
import { useDeferredValue, useMemo } from 'react';
import type { CheckOptions, Report, ValidateOptions } from '../core/types.js';
import { useEngine } from './engine.js';
import { attempt, type Live, noValueFrom } from './live.js';
import { useAnswer } from './use-answer.js';
import { type ProjectSource, useSource } from './use-source.js';

/** The report on one file's text. Broken text has a report like any other. */
export function useValidation(text: string, options?: ValidateOptions): Live<Report>;
/** The report on a whole project. */
export function useValidation(project: ProjectSource, options?: CheckOptions): Live<Report>;
export function useValidation(
  source: string | ProjectSource,
  options: ValidateOptions & CheckOptions = {},
): Live<Report> {
  const isText = typeof source === 'string';
  const ofText = useTextReport(isText ? source : undefined, options);
  const ofProject = useProjectReport(isText ? undefined : source, options);
  return isText ? ofText : ofProject;
}

function useProjectReport(source: ProjectSource, options: CheckOptions): Live<Report> {
  const { live, version } = useSource(source);
  const deferred = useDeferredValue(version);
  const report = useAnswer({
    sources: [{ live, version: deferred }],
    key: JSON.stringify(options),
    ask: (project) => project.validate(options),
    isGood: () => true,
  });
  return useStale(report, deferred !== version);
}

function useTextReport(text: string | undefined, { path, strict }: ValidateOptions): Live<Report> {
  const engine = useEngine(text !== undefined);
  // Deferred together, so that one file's text is never judged under another's path.
  const present = useMemo(() => ({ text, path }), [text, path]);
  const deferred = useDeferredValue(present);
  const report = useMemo(() => {
    const { text, path } = deferred;
    if (engine.status !== 'ready' || text === undefined) return noValueFrom(engine);
    return attempt(() => engine.value.validate(text, { path, strict }));
  }, [engine, deferred, strict]);
  return useStale(report, deferred !== present);
}

function useStale(report: Live<Report>, stale: boolean): Live<Report> {
  return useMemo(() => (stale && report.status === 'ready' ? { ...report, stale } : report), [report, stale]);
}
