import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL_TAG } from '../runtime/journal/reader.ts';
import type { PageConfig } from './page/feed.ts';

const source = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** The page's script takes this away once it has drawn the history. In a file that is cut short it never runs. */
const UNREAD_WARNING =
  '<p id="unread" role="alert"><b>This history cannot be trusted.</b> The file is cut short or damaged, unless it is ' +
  'still loading. Ask for it again, or read what is left of it with <code>reins inspect FILE</code>.<br>' +
  '<span lang="zh">这份记录不可信：除非仍在加载，否则文件已被截断或损坏。请重新索取，或用上面的命令读取剩余部分。</span></p>';
const WARNING_STYLE =
  '#unread{margin:24px;padding:16px;border:1px solid #b3261e;border-radius:8px;background:#fdecea;color:#5f1410;font:15px/1.5 system-ui}';

/** The page's two parts. Its policy lets only its own script and styles run, and reach only `connect`. */
function pageParts(assets: string, config: PageConfig, connect: string): { head: string; body: string } {
  const script = readFileSync(join(assets, 'page.js'), 'utf8');
  const style = readFileSync(join(assets, 'page.css'), 'utf8');
  const policy = `default-src 'none'; script-src ${source(script)}; style-src ${source(style)} ${source(WARNING_STYLE)}; img-src data:; connect-src ${connect}; base-uri 'none'; form-action 'none'`;
  const head = [
    '<!doctype html><html lang="en"><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width"><meta name="referrer" content="no-referrer">',
    '<title>Reins inspector</title><link rel="icon" href="data:,">',
  ];
  const body = [
    `<style>${style}</style>`,
    `<script type="application/json" id="config">${JSON.stringify(config).replaceAll('<', '\\u003c')}</script>`,
    `<div id="app"></div><script>${script}</script>\n`,
  ];
  return { head: head.join(''), body: body.join('\n') };
}

export function servedPage(assets: string, config: PageConfig, socket: string): string {
  const { head, body } = pageParts(assets, config, socket);
  return head + body;
}

/** An incident file's lines, unchanged, inside the inspector, so that `reins replay` can check the page as well. */
export function* exportedPage(lines: Iterable<string>, assets: string): Generator<string> {
  const { head, body } = pageParts(assets, { live: false }, "'none'");
  yield `${head}<style>${WARNING_STYLE}</style>${UNREAD_WARNING}${JOURNAL_TAG}\n`;
  yield* lines;
  yield `</script>\n${body}`;
}
