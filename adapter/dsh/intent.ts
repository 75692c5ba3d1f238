import { refused } from '../../runtime/client/results.ts';
import type { ToolResult } from '../../runtime/protocol/tools/tools.ts';

/** What a person's message can ask for. Looking at a page needs neither. */
export type Intent = 'act' | 'capture';

const english = (...words: string[]): string => `\\b(?:${words.join('|')})\\b`;

const ACT = new RegExp(
  [
    english(
      'open(?![- ](?:source|question|issue|ended)s?\\b)',
      '(?:double-|right-)?click',
      '(?:go|head) (?:back|forward|(?:over )?to)',
      'navigate',
      'visit',
      'browse',
      '(?:in|use|using|with) (?:the |my |your )?(?:browser|chrome)',
      'fill',
      'type\\b.{1,80}\\b(?:into|field|box)',
      'submit',
      'press',
      'scroll',
      'hover',
      'drag',
      '(?:un)?tick',
      '(?:select|choose|check|uncheck)\\b.{1,60}\\b(?:option|dropdown|menu|checkbox|box)',
      '(?:log|sign)[- ]?(?:in|into|out|up)',
      '(?:run|save|drop|delete)\\b.{1,60}\\broutines?',
      'upload',
      'download',
      '(?:reload|refresh|close) (?:\\w+ ){0,3}(?:page|tab)s?',
    ),
    '打开|打開|点击|點擊|单击|双击|点一下|点开|访问|前往|跳转|导航|浏览|填写|填入|填一下|输入|提交|按下|滚动|拖动|拖拽|悬停|勾选|登录|登入|上传|下载|刷新|(?:运行|保存|删除).{0,12}例程|关闭.{0,6}(?:标签|页面)',
  ].join('|'),
  'i',
);
const CAPTURE = new RegExp(
  `${english('captur(?:e|ing)', 'debug(?:ging)?', 'network (?:requests?|traffic|log)', 'console (?:errors?|logs?|messages?)', 'devtools', 'lighthouse', 'performance (?:trace|audit)')}|抓包|性能分析|抓取请求|调试|网络请求|控制台`,
  'i',
);

const NEGATION =
  /\b(?:do not|don['’]?t|never|without|no need to|stop|avoid)\b|不要|不用|不许|不准|不得|无需|禁止|请勿|(?<![分特识区类级个性告])别/i;
const CLAUSE_END = /[,;!?\n，。；！？]|\.\s|\bbut\b|\binstead\b/i;
/** Code blocks and block quotes are someone else's words, often a page's. */
const PASTED = /```[\s\S]*?(?:```|(?![\s\S]))|^[ \t]*>.*$/gm;

export function intentsOf(message: string): Intent[] {
  const asked = message
    .normalize('NFKC')
    .replace(PASTED, '\n')
    .split(CLAUSE_END)
    .map((clause) => clause.split(NEGATION)[0] ?? '');
  const intents: Intent[] = [];
  if (asked.some((clause) => ACT.test(clause))) intents.push('act');
  if (asked.some((clause) => CAPTURE.test(clause))) intents.push('capture');
  return intents;
}

/** Calls that only look or let go are named here, so that a tool added later is gated until it is listed. */
function intentNeeded(tool: string, input: unknown): Intent | undefined {
  const { action, write } = (input ?? {}) as { action?: string; write?: boolean };
  switch (tool) {
    case 'browser_observe':
    case 'browser_read':
    case 'browser_wait':
    case 'browser_screenshot':
    case 'browser_handoff':
      return undefined;
    case 'browser_tabs':
      return action === 'open' || action === 'close' ? 'act' : undefined;
    case 'browser_files':
    case 'browser_login':
      return (action ?? 'list') === 'list' ? undefined : 'act';
    case 'browser_routine':
      return ['list', 'show'].includes(action ?? 'list') ? undefined : 'act';
    case 'browser_evaluate':
      return write ? 'act' : undefined;
    case 'browser_capture':
      return action === 'stop' ? undefined : 'capture';
    case 'browser_devtools':
      return (action ?? 'list') === 'list' ? undefined : 'capture';
    default:
      return 'act';
  }
}

const UNLOCKING_WORDS: Record<Intent, string> = {
  act: '"open", "click", "go to github.com", "打开" or "点击"',
  capture: '"capture", "debug" or "抓包"',
};

export function refuseWithoutIntent(tool: string, input: unknown, given: ReadonlySet<Intent>): ToolResult | undefined {
  const needed = intentNeeded(tool, input);
  if (!needed || given.has(needed)) return undefined;
  return refused(
    'APPROVAL_DENIED',
    `In intent mode this runs only when the person's own message in this turn asks for it. No input was sent. ` +
      `Ask them to say so, with words such as ${UNLOCKING_WORDS[needed]}.`,
  );
}
