// What the popup, the notice in a page and the notifications say.

import { inLanguage, SHARED_TEXT } from '../../runtime/common/languages.ts';
import type { Step } from '../../runtime/protocol/acting-link.ts';
import type { TaskKind } from '../../runtime/protocol/developer-link.ts';
import type { RecentStep } from '../../runtime/protocol/person-link.ts';
import type { Question } from '../../runtime/protocol/question.ts';

const english = {
  connected: SHARED_TEXT.en.connected,
  disconnected: SHARED_TEXT.en.disconnected,
  modes: { restricted: 'restricted mode', personal: 'personal mode' },
  noBroker:
    'Reins starts with the first agent that needs it. If one is running, try “reins doctor”, or in DSH see Settings > Plugins > Reins.',
  stop: SHARED_TEXT.en.stop,
  stopAll: 'Stop all',
  resume: 'Resume',
  continue: SHARED_TEXT.en.continue,
  move: 'Move this notice',

  inControl: (label: string) => `${label} is using this tab`,
  takeOver: 'Click or type to take over',
  waitingForAnswer: 'Waiting for your answer in the Reins popup',
  yours: 'You have this tab',
  paused: (label: string) => `${label} is paused and cannot see it`,
  noticeHidden: 'The page keeps Reins’ notice out of sight. Click here to see the tab or to stop the agent.',
  recordedBy: (label: string) => `${label} is recording this tab’s requests and console`,
  recording: 'Recording',
  stopRecording: 'Stop recording',
  needsHelp: (label: string) => `${label} needs your help`,
  blocked: 'Paused while another extension’s menu is open',
  doing: {
    click: 'Clicking',
    double_click: 'Clicking',
    right_click: 'Clicking',
    hover: 'Pointing at',
    fill: 'Filling in',
    type: 'Typing',
    paste: 'Pasting',
    press: 'Pressing a key',
    check: 'Ticking',
    select: 'Choosing',
    select_text: 'Selecting text',
    scroll: 'Scrolling',
    wheel: 'Scrolling',
    drag: 'Dragging',
    upload: 'Uploading',
    dialog: 'Answering a dialog',
    navigate: 'Loading',
    evaluate: 'Reading with a script',
    evaluate_write: 'Running a script',
    capture: 'Starting to record',
    save: 'Saving media',
    devtools: 'Running DevTools',
  } satisfies Partial<Record<Step['action'] | TaskKind, string>>,
  outcomes: {
    verified: 'done',
    ...SHARED_TEXT.en.unverified,
  } satisfies Record<RecentStep['outcome'], string>,

  asks: {
    routine: (label: string) => `${label} asks to act`,
    origin: (label: string) => `${label} asks for a new site`,
    tab: (label: string) => `${label} asks for your tab`,
    risk: (label: string) => `${label} asks before a risky step`,
    resume: (label: string) => `${label} asks to go on`,
  } satisfies Record<Question['kind'], (label: string) => string>,
  answerInPopup: 'Answer in the Reins popup',
  allow: 'Allow',
  once: SHARED_TEXT.en.answers.once,
  conversation: SHARED_TEXT.en.answers.conversation,
  always: SHARED_TEXT.en.answers.always,
  grants: 'Allowed for a conversation',
  takeBack: (origin: string) => `Take back ${origin}`,
  deny: SHARED_TEXT.en.answers.no,

  widened: 'Reins was switched to personal mode',
  widenedWhy: 'Agents could then use any site, with your sign-ins. They can do nothing here until you choose.',
  allowPersonal: 'Allow personal mode',
  keepRestricted: 'Keep restricted',

  tabs: 'Tabs in use',
  noTabs: 'No agent is using a tab.',
  states: { held: 'working', interrupted: 'paused by you', handedOff: 'needs your help', blocked: 'paused' },
  stopped: 'Stopped',
  allowAgain: SHARED_TEXT.en.allowAgain,
  recentSteps: 'Last actions',
  sites: 'Allowed sites',
  noSites: 'None yet. An agent asks before it uses a site.',
  anySite: 'Any ordinary site.',
  remove: (origin: string) => `Remove ${origin}`,
  share: 'Share this tab',
  shareHint: 'The next agent that asks for this tab gets it, on this site, without a question',
  unshare: 'Stop sharing',
  profile: 'Name of this browser profile',
  profileCalled: (name: string) => `This browser profile is “${name}”`,
  profileExample: 'Such as Work, to pin an agent to it',
  save: 'Save',
  panel: 'Side panel',
};

const chinese: typeof english = {
  connected: SHARED_TEXT.zh.connected,
  disconnected: SHARED_TEXT.zh.disconnected,
  modes: { restricted: '受限模式', personal: '个人模式' },
  noBroker:
    'Reins 会随第一个需要它的智能体启动。若已有智能体在运行，请执行“reins doctor”，或查看 DSH 的“设置 > 插件 > Reins”。',
  stop: SHARED_TEXT.zh.stop,
  stopAll: '全部停止',
  resume: '恢复',
  continue: SHARED_TEXT.zh.continue,
  move: '移动此提示',

  inControl: (label) => `${label} 正在使用此标签页`,
  takeOver: '点击或输入即可接管',
  waitingForAnswer: '等待你在 Reins 弹窗中答复',
  yours: '此标签页由你控制',
  paused: (label) => `${label} 已暂停，看不到此页面`,
  noticeHidden: '页面遮住了 Reins 的提示条。点击此处查看标签页或停止智能体。',
  recordedBy: (label) => `${label} 正在记录此标签页的网络请求和控制台`,
  recording: '正在记录',
  stopRecording: '停止记录',
  needsHelp: (label) => `${label} 需要你的帮助`,
  blocked: '其他扩展的菜单打开期间暂停',
  doing: {
    click: '点击',
    double_click: '双击',
    right_click: '右键点击',
    hover: '指向',
    fill: '填写',
    type: '输入',
    paste: '粘贴',
    press: '按键',
    check: '勾选',
    select: '选择',
    select_text: '选中文字',
    scroll: '滚动',
    wheel: '滚动',
    drag: '拖动',
    upload: '上传',
    dialog: '回应对话框',
    navigate: '加载',
    evaluate: '用脚本读取',
    evaluate_write: '运行脚本',
    capture: '开始记录',
    save: '保存媒体',
    devtools: '运行 DevTools',
  },
  outcomes: { verified: '完成', ...SHARED_TEXT.zh.unverified },

  asks: {
    routine: (label) => `${label} 请求执行操作`,
    origin: (label) => `${label} 请求使用新网站`,
    tab: (label) => `${label} 请求使用你的标签页`,
    risk: (label) => `${label} 请你确认一个有风险的操作`,
    resume: (label) => `${label} 请求继续`,
  },
  answerInPopup: '请在 Reins 弹窗中答复',
  allow: '允许',
  once: SHARED_TEXT.zh.answers.once,
  conversation: SHARED_TEXT.zh.answers.conversation,
  always: SHARED_TEXT.zh.answers.always,
  grants: '已允许对话使用',
  takeBack: (origin: string) => `收回 ${origin}`,
  deny: SHARED_TEXT.zh.answers.no,

  widened: 'Reins 被切换到了个人模式',
  widenedWhy: '智能体将能以你的登录状态使用任何网站。在你选择之前，它们无法使用此浏览器。',
  allowPersonal: '允许个人模式',
  keepRestricted: '保持受限',

  tabs: '使用中的标签页',
  noTabs: '没有智能体在使用标签页。',
  states: { held: '工作中', interrupted: '已被你暂停', handedOff: '需要你的帮助', blocked: '已暂停' },
  stopped: '已停止',
  allowAgain: SHARED_TEXT.zh.allowAgain,
  recentSteps: '最近的操作',
  sites: '允许的网站',
  noSites: '暂无。智能体使用网站前会先询问你。',
  anySite: '任何普通网站。',
  remove: (origin) => `移除 ${origin}`,
  share: '共享此标签页',
  shareHint: '下一个请求此标签页的智能体无需询问即可在此网站上使用它',
  unshare: '停止共享',
  profile: '此浏览器配置文件的名称',
  profileCalled: (name) => `此浏览器配置文件名为“${name}”`,
  profileExample: '例如“工作”，用于把智能体固定到这里',
  save: '保存',
  panel: '侧边栏',
};

/** Chinese if either the browser or the pages that the person prefers are in it. */
export const language = navigator.language.startsWith('zh') ? navigator.language : chrome.i18n.getUILanguage();
export const words = inLanguage(language, { en: english, zh: chinese });

/** A step in a few words, such as: Clicking “Save”. */
export function stepInWords(kind: string, target: string): string {
  const known: Partial<Record<string, string>> = words.doing;
  // A new action needs no words of its own: it is shown by its name.
  const doing = known[kind] ?? kind.replaceAll('_', ' ');
  return target ? `${doing} “${target}”` : doing;
}
