import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Where a conversation's traces, reports and heap snapshots go. */
export const diagnosticsFolder = (home: string, scope: string): string =>
  join(home, 'devtools', createHash('sha256').update(scope).digest('hex').slice(0, 12));

export function removeDiagnostics(home: string, scope: string): Promise<void> {
  return rm(diagnosticsFolder(home, scope), { recursive: true, force: true, maxRetries: 3 });
}
