// The plain story of a conversation, in Chinese.
import { quote } from '../../../runtime/common/quote.ts';
import { CHINESE_VERBS, chinese } from '../../../runtime/journal/words/chinese.ts';
import { type Fields, isMove, lookUp, nameIn } from '../../../runtime/journal/words/shared.ts';
import type { StoryWords } from './story-english.ts';

/** Their verbs have an object already, so the element is where they happen. */
const IN_ELEMENT = ['wheel', 'type', 'paste', 'select_text', 'press', 'check', 'select', 'upload'];

function step({ kind, destination, target, sought }: Fields): string {
  const verb = nameIn(CHINESE_VERBS, destination && isMove(destination) ? destination : kind);
  if (destination) return isMove(destination) ? verb : `${verb} ${destination}`;
  if (kind === 'navigate') return `${verb}另一个页面`;
  const { role, name } = (target ?? sought ?? {}) as Fields;
  if (role === undefined) return verb;
  const element = name ? ` ${quote(String(name))}` : `一个没有名称的 ${role}`;
  return IN_ELEMENT.includes(String(kind)) ? `在${element} 中${verb}` : `${verb}${element}`;
}

const STOPS = {
  popup: '用户在弹出窗口中按下了停止。',
  notice: '用户在页面的提示条上按下了停止。',
  shortcut: '用户用快捷键停止了智能体。',
  conversation: '用户在对话中按下了停止。',
  'side panel': '用户在侧边栏中按下了停止。',
  'live view': '用户在实时画面中按下了停止。',
  'debugger bar': '用户取消了 Chrome 的调试栏，从而停止了智能体。',
  parent: '用户停止了发起此对话的上级对话。',
  earlier: '用户先前按下的停止仍然有效。',
};

export const storyInChinese: StoryWords = {
  events: {
    'person.stopped': ({ via }) => lookUp(STOPS, via) ?? '用户按下了停止。',
    'human.input': ({ tab }) => `用户接管了标签页 ${tab}。`,
    'person.resumed': ({ tab }) => `用户交还了标签页 ${tab}。`,
    'person.withdrew': ({ origin }) => `用户收回了对 ${origin} 的同意。`,
    'handoff.requested': ({ tab }) => `智能体把标签页 ${tab} 交给了用户。`,
    'tab.attached': ({ tab, page }) => `智能体开始使用标签页 ${tab}${page ? `，位于 ${page}` : ''}。`,
    'claim.requested': ({ tab, page }) => `智能体请求使用标签页 ${tab}，位于 ${page}。`,
    'page.read': ({ page }) => `智能体读取了${page ? ` ${page}` : '页面'}。`,
    'tab.kept': ({ tab }) => `智能体为用户保留了标签页 ${tab}。`,
    'tab.closeRequested': ({ tab }) => `智能体关闭了标签页 ${tab}。`,
    'turn.ended': '智能体的这一轮结束了。',
  },
  beginnings: {
    scope: ({ label }) => `智能体启动了子智能体 ${quote(String(label))}。`,
    question: ({ kind, origin }) => `Reins 就${nameIn(chinese.questions, kind)}提出询问：${origin}。`,
    grant: ({ tab, origin }) => `用户共享了标签页 ${tab}，位于 ${origin}。`,
  },
  doers: { agent: '智能体', person: '用户', reins: 'Reins' },
  did: (action) => `智能体已${step(action)}。`,
  tried: (action) => `智能体尝试${step(action)}。`,
  trying: (action) => `智能体请求${step(action)}。`,
  wantsTo: (action) => `智能体想要${step(action)}。`,
  risky: (risk) => `这看起来是${risk}。`,
  onPage: (page) => `位于 ${page}。`,
  allowedBy: (approver) => `允许方：${approver}。`,
  allowedIn: (approver, channel) => `允许方：${approver}（${channel}）。`,
  because: (cause) => `原因：${cause}。`,
  holds: {
    visit: '这次同意在智能体使用该标签页期间有效，最多十分钟。',
    lease: '这次同意在智能体使用该标签页期间有效。',
    turn: '这次同意在智能体的这一轮结束前有效。',
  },
  bySubagent: (label) => `来自子智能体 ${quote(label)}。`,
  unanswered: '无人回答，因此未获允许。',
  leaseEnded: (tab) => `智能体结束了对标签页 ${tab} 的使用。`,
  runEnded: ({ routine, done, steps }) =>
    `例程 ${quote(String(routine))} 已结束，${steps} 个步骤中有 ${done} 个已验证。`,
  notLoaded: '页面没有按要求加载。',
  outcomes: {
    no_effect: '输入已发送，但没有产生任何效果。',
    failed: '输入已发送，但结果与要求不符。',
    refused: '没有发送任何输入。',
    uncertain: '输入可能已发送。Reins 没有再次发送。',
  },
  refusals: {
    NOT_FOUND: '页面上没有匹配的内容',
    AMBIGUOUS: '匹配的元素不止一个',
    STALE_REF: '元素已改变或消失',
    COVERED: '元素被遮挡',
    DISABLED: '元素已被禁用',
    NOT_VISIBLE: '元素不可见',
    NOT_EDITABLE: '元素不能输入文字',
    UNSTABLE: '元素一直在移动',
    FOCUS_LOST: '焦点已移开',
    DIALOG_OPEN: '页面的对话框尚未关闭',
    ORIGIN_DENIED: '该网站未获允许',
    APPROVAL_DENIED: '该操作未获允许',
    PATH_DENIED: '文件不在允许的文件夹中',
    SIDE_EFFECT: '它会做出超出允许范围的事',
    TIMEOUT: '用时过长',
  },
};
