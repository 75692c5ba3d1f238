import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of a file in an app's data folder, or undefined if there is none. */
export function fileOf(app, path) {
  const whole = join(app.folder, path);
  return existsSync(whole) ? readFileSync(whole, 'utf8') : undefined;
}
