import { CheckResult } from '..';
import { coverageLines } from './coverage';
import { listsSources, sortedEndpoints, sourceTexts, tlsText } from './endpoints';
import { locationText } from './problems';
import { Color, columns, paint, Style } from './style';
import { summaryOf } from './verdict';
import { printable } from '../../core/text';
import { Finding } from '../findings';
import { Endpoint, Exposure } from '../reach/endpoints';
import { Severity } from '../rule';

const MOST_SOURCE_LINES = 12;
const EXPOSURE_COLORS: Record<Exposure, Color> = {
  private: 'green',
  allowlist: 'cyan',
  internet: 'red',
  unknown: 'yellow',
};
const SEVERITY_COLORS: Record<Severity, Color> = { error: 'red', warning: 'yellow', note: 'cyan' };

/** The report for people: the endpoints, the findings, then the coverage and the counts. */
export function tableReport(result: CheckResult, style: Style): string {
  const blocks = [
    endpointTable(sortedEndpoints(result.endpoints), style),
    ...result.findings.map((finding) => findingLines(finding, style)),
    [...coverageLines(result.coverage()).map(printable), paint(summaryOf(result), 'bold', style)],
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function endpointTable(endpoints: readonly Endpoint[], style: Style): string[] {
  if (endpoints.length === 0) return [];
  return columns(
    ['ENDPOINT', 'KIND', 'PORT', 'EXPOSURE', 'WHO CAN REACH IT', 'TLS'],
    endpoints.map((endpoint) => [
      endpoint.subject.id,
      endpoint.kind,
      String(endpoint.port ?? '?'),
      { lines: [endpoint.exposure], color: EXPOSURE_COLORS[endpoint.exposure] },
      { lines: sourceLines(endpoint) },
      tlsText(endpoint),
    ]),
    style,
  );
}

function sourceLines(endpoint: Endpoint): string[] {
  const texts = sourceTexts(endpoint);
  const shown =
    texts.length > MOST_SOURCE_LINES
      ? [
          ...texts.slice(0, MOST_SOURCE_LINES - 1),
          `and ${texts.length - MOST_SOURCE_LINES + 1} more (--format json lists all)`,
        ]
      : texts;
  const isInexact = endpoint.unknowns.length > 0 && listsSources(endpoint);
  return isInexact ? [...shown, '(not exact)'] : shown;
}

export function findingLines(
  { rule, severity, subject, location, message, fix, acknowledged }: Finding,
  style: Style,
): string[] {
  const label =
    acknowledged === undefined
      ? paint(severity, SEVERITY_COLORS[severity], style)
      : paint('acknowledged', 'dim', style);
  return [
    `${label} [${rule}] ${paint(subject.id, 'bold', style)} ${paint(`(${locationText(location)})`, 'dim', style)}`,
    `  ${printable(message)}`,
    printable(acknowledged === undefined ? `  Fix: ${fix}` : `  Reason: ${acknowledged}`),
  ];
}
