// What `reins run --each` prints.
import { quote } from '../../runtime/common/quote.ts';
import type { RowResult } from './each-row.ts';

function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function progressLine(
  { row, outcome, values = {} }: RowResult,
  { sent, left, elapsedMs }: { sent: number; left: number; elapsedMs: number },
): string {
  const read = Object.entries(values).map(([name, value]) => `, ${name} ${quote(value, 60)}`);
  const time = left > 0 ? `, about ${duration((elapsedMs / sent) * left)} left` : '';
  return `[${sent}/${sent + left}${time}] row ${row} ${outcome}${read.join('')}`;
}

export function summaryLines({
  rows,
  stopped,
  results,
}: {
  rows: RowResult[];
  stopped?: string;
  results?: string;
}): string[] {
  const having = (outcome: RowResult['outcome']): RowResult[] => rows.filter((row) => row.outcome === outcome);
  const earlier = having('verified').filter((row) => row.earlier).length;
  const counts = (['verified', 'uncertain', 'failed', 'pending'] as const).flatMap((outcome) => {
    const { length } = having(outcome);
    const aside = outcome === 'verified' && earlier > 0 ? ` (${earlier} sent before, and not again)` : '';
    return length > 0 ? `${length} ${outcome}${aside}` : [];
  });
  const [doubtful] = having('uncertain');
  const lines = [
    ...rows.flatMap(({ row, outcome, detail }) => (detail ? `row ${row} ${outcome}: ${detail}` : [])),
    stopped && `Stopped early. ${stopped}`,
    rows.length === 0
      ? 'The sheet has no rows.'
      : `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}: ${counts.join(', ')}.`,
    having('failed').length + having('pending').length > 0 && 'Run the same command without --again to send the rest.',
    doubtful &&
      `A row that may have been sent is not sent again. Look on the site, and if it is missing add --again --row ${doubtful.row}.`,
    results && `Results: ${results}`,
  ];
  return lines.filter((line) => typeof line === 'string');
}
