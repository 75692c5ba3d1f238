// The journal in Chinese.
import { SHARED_TEXT } from '../../common/languages.ts';
import { quote } from '../../common/quote.ts';
import type { JournalWords } from './english.ts';
import { type Fields, isMove, nameIn, type Sentences, targetName } from './shared.ts';

const APPROVERS = {
  person: '用户',
  policy: '用户的设置',
  lease: '用户先前对此标签页的同意',
  batch: '用户对这批操作的同意',
  grant: '用户先前的同意',
  routine: '用户对此例程的同意',
};

const ANSWERS = { once: '允许了一次', conversation: '选择了在本次对话内允许', always: '选择了始终允许', no: '拒绝了' };

const CHANNELS = { client: '客户端的提示', popup: '弹出窗口', 'live view': '实时画面' };

const PASSED_ON = {
  unreachable: '客户端无法显示该问题。',
  accepted_unasked: '客户端未询问用户就自行接受，这不算数。',
  declined_unasked: '客户端在任何人读到之前就自行拒绝，这不算数。',
};

const QUESTIONS = {
  routine: '普通操作',
  origin: '新网站',
  tab: '用户的标签页',
  risk: '有风险的操作',
  resume: '交还标签页',
  saving: '批准例程',
};

const TERMS = {
  call: '一次调用',
  visit: '标签页的租约（最多十分钟）',
  lease: '标签页的租约',
  turn: '本轮',
  conversation: '本次对话',
};

const CAUSES = {
  released: '标签页已被放开',
  turn_ended: '本轮已结束',
  interrupted: '用户接管了标签页',
  handed_off: '标签页已交给用户',
  blocked: '页面中有其他扩展的框架',
  busy: '标签页还不能进行下一个操作',
  stopped: '用户按下了停止',
  hidden: '对话已被隐藏',
  expired: '租约已过期',
  cancelled: '调用已取消',
  owned: '标签页已被占用',
  not_allowed: '未获准使用该标签页',
  reassigned: '用户把标签页交给了另一个对话',
  scope_ended: '对话已结束',
  client_lost: '智能体断开了连接',
  browser_lost: '浏览器断开了连接',
  tab_lost: '标签页已关闭，或调试器已被取消',
  attach_failed: '调试器无法连接',
  broker_restarted: '后台服务已重启',
};

const FINDINGS = {
  effect: '看到了效果',
  nothing: '没有看到输入带来的任何变化',
  mismatch: '结果与要求不符',
  unknown: '无法看到结果',
};

const RISKS = {
  paying: '付款',
  deleting: '删除',
  publishing: '发布',
  'granting access': '授予权限',
  'entering a password': '输入密码',
  'a step that is hard to take back': '难以撤回的操作',
  'a final step, in a language that Reins cannot read': '最后一步，且 Reins 读不懂其语言',
};

const STATES = {
  ...SHARED_TEXT.zh.unverified,
  verified: '已验证',
  approving: '待批准',
  preparing: '检查中',
  dispatching: '发送中',
  verifying: '验证中',
  consenting: '待同意',
  attaching: '连接中',
  held: '使用中',
  interrupted: '已接管',
  handedOff: '已移交',
  blocked: '受阻',
  released: '已放开',
  revoked: '已收回',
  open: '进行中',
  idle: '空闲',
  visible: '可见',
  hidden: '已隐藏',
  stopped: '已停止',
  ended: '已结束',
  inClient: '等待回答',
  inBrowser: '等待回答',
  allowed: '已允许',
  denied: '已拒绝',
  unanswered: '未回答',
  withdrawn: '已撤回',
  active: '有效',
  expired: '已过期',
  stepping: '运行中',
  frozen: '已冻结',
  closed: '已关闭',
};

export const CHINESE_VERBS = {
  click: '点击',
  double_click: '双击',
  right_click: '右键点击',
  hover: '指向',
  drag: '拖动',
  scroll: '滚动',
  wheel: '转动滚轮',
  fill: '填写',
  type: '输入文字',
  paste: '粘贴',
  select_text: '选中文字',
  press: '按键',
  check: '设置勾选',
  select: '选择选项',
  upload: '上传文件',
  dialog: '回应页面的对话框',
  navigate: '前往',
  back: '后退',
  forward: '前进',
  reload: '刷新页面',
  evaluate: '运行只读脚本',
  evaluate_write: '运行脚本',
  capture: '记录控制台和网络请求',
  save: '保存文件',
  devtools: '使用开发者工具',
};

function stepName({ kind, destination, target, sought }: Fields): string {
  if (destination && isMove(destination)) return nameIn(CHINESE_VERBS, destination);
  return `${nameIn(CHINESE_VERBS, kind)} ${destination ?? targetName(target ?? sought)}`.trim();
}

const checksPassed = ({ target, checks, risk, guard }: Fields): string =>
  [
    target ? `找到了 ${targetName(target)}。` : '',
    Array.isArray(checks) && checks.length > 0 ? `通过的检查：${checks.join('、')}。` : '检查已通过。',
    risk ? `该操作看起来有风险（${nameIn(RISKS, risk)}）。` : '',
    guard === false ? '风险防护已关闭。' : '',
  ].join('');

const SENTENCES: Sentences = {
  'turn.started': '新的一轮开始。',
  'turn.ended': '本轮结束。',
  'scope.shown': '用户回到了该对话。',
  'scope.hidden': '用户离开了该对话。',
  'scope.ended': '对话结束。',
  'claim.requested': ({ tab, page }) => `智能体请求使用 ${tab}（${page}）。`,
  'lease.ended': ({ lease }) => `${lease} 已结束。`,
  'tab.opened': ({ tab }) => `智能体打开了 ${tab}。`,
  'ownTab.opened': ({ tab }) => `智能体在自己的浏览器中打开了 ${tab}。`,
  'tab.kept': ({ tab }) => `智能体为用户保留了 ${tab}。`,
  'tab.yielded': ({ tab }) => `${tab} 归用户所有。`,
  'tab.returned': ({ tab }) => `用户交还了 ${tab}。`,
  'tab.closeRequested': ({ tab }) => `智能体请求关闭 ${tab}。`,
  'capture.requested': ({ tab, use }) => `智能体使用了对 ${tab} 的记录（${use}）。`,
  'capture.ended': ({ tab, why }) => `对 ${tab} 的记录已结束（${why}）。`,
  'dialog.dismissed': ({ tab }) => `Reins 关闭了 ${tab} 中遗留的对话框。`,
  'signIn.imported': ({ site }) => `用户在自己的浏览器中同意复制 ${site} 的登录状态。`,
  'tab.leftOpen': ({ tab }) => `浏览器没有关闭 ${tab}。`,
  'tab.gone': ({ tab }) => `${tab} 已关闭。`,
  'person.stopped': ({ via }) => `用户按下了停止${via ? `（${via}）` : ''}。`,
  'person.allowed': '用户解除了停止。',
  'person.messaged': '用户给智能体发了一条消息。',
  'person.resumed': '用户交还了标签页。',
  'person.released': '用户交还了标签页，但该对话当时无法使用它。',
  'person.reassigned': '用户把标签页交给了另一个对话。',
  'client.disconnected': '智能体断开了连接。',
  'browser.disconnected': '浏览器断开了连接。',
  'broker.restarted': '后台服务已重启。',
  'consent.given': ({ by }) => `${nameIn(APPROVERS, by)}允许使用该标签页。`,
  'consent.refused': '未获准使用该标签页。',
  'tab.attached': '调试器已连接。',
  'attach.failed': '调试器无法连接。',
  'tab.lost': '标签页已关闭，或调试器已被取消。',
  'page.read': ({ tool, bytes }) => `智能体用 ${tool} 读取了页面（${bytes} 字节）。`,
  'action.requested': (event) => `智能体请求${stepName(event)}。`,
  'action.unrecorded': ({ kind }) => `日志中没有这批操作里 ${kind} 这一步的记录，它可能已经执行。`,
  'batch.started': ({ kinds }) => `一批操作开始，共 ${[kinds].flat().length} 步。`,
  'batch.ended': '这批操作结束。',
  'action.settled': ({ action }) => `${action} 已结束。`,
  'human.input': ({ kind }) => `用户使用了标签页（${kind}）。`,
  'handoff.requested': '智能体把标签页交给了用户。',
  'agent.released': '智能体放开了标签页。',
  'question.asked': '向用户提出了一个问题。',
  'question.answered': '该问题已关闭。',
  'client.passed': ({ how }) => `${nameIn(PASSED_ON, how)}问题转到了浏览器。`,
  'person.answered': ({ answer, channel }) => `用户在${nameIn(CHANNELS, channel)}中${nameIn(ANSWERS, answer)}。`,
  'nobody.reached': '没有可以显示该问题的弹出窗口或实时画面。',
  'question.withdrawn': '已不再需要回答，问题被撤回。',
  'grant.given': ({ grant }) => `用户的同意成为 ${(grant as Fields | undefined)?.id}。`,
  'grant.ended': ({ grant }) => `${grant} 已结束。`,
  'call.ended': '调用结束。',
  'person.withdrew': '用户收回了它。',
  'journal.damaged': '日志丢失了一条记录，而那条记录可能已将它结束。',
  'frame.blocked': '页面中出现了其他扩展的框架。',
  'frame.cleared': '其他扩展的框架已消失。',
  'fence.expired': '扩展发现租约已过期。',
  'call.cancelled': '调用已取消。',
  'approval.given': ({ by }) => `${nameIn(APPROVERS, by)}批准了它。`,
  'approval.refused': ({ code }) => `未获批准（${code}）。`,
  'checks.passed': checksPassed,
  'checks.failed': ({ code }) => `一项检查未通过（${code}）。`,
  'input.withheld': ({ code }) => `扩展拦下了输入（${code}）。`,
  'input.sent': '输入已到达页面。',
  'page.answered': ({ finding, evidence }) =>
    evidence === 'fault'
      ? '页面抛出了错误，或输入引发的请求失败了。'
      : `${nameIn(FINDINGS, finding)}${evidence === 'none' ? '' : `（${evidence}）`}。`,
  'lease.lost': ({ cause }) => `它被中断了：${nameIn(CAUSES, cause)}。`,
  'step.sending': '从这一步起，网站可能已经执行了操作。',
  'step.verified': '一个步骤已验证。',
  'step.stopped': ({ code }) => `一个步骤未通过验证（${code}），运行因此结束。`,
  'start.requested': ({ window }) => `智能体的浏览器已启动${window ? '，带有窗口' : ''}。`,
  'browser.connected': '它的扩展已连接。',
  'use.began': '有调用或观看者需要它。',
  'unsent.found': '有页面含有未发送的文字，因此没有关闭。',
  'unsent.gone': '含有未发送文字的标签页已关闭。',
  'use.ended': '不再有调用或观看者需要它。',
  'rest.requested': '它被要求休眠。',
  'close.requested': '它被要求关闭。',
  'browser.exited': '它的进程已结束。',
};

function actionBegan(input: Fields): string {
  const where = input.destination ? `${input.tab} ` : `${input.tab}（${input.page}）`;
  const barred = input.barred ? `它无法开始：${nameIn(CAUSES, input.barred)}。` : '';
  return `智能体请求在 ${where}中${stepName(input)}。${barred}`;
}

export const chinese: JournalWords = {
  approvers: APPROVERS,
  answers: ANSWERS,
  channels: CHANNELS,
  questions: QUESTIONS,
  terms: TERMS,
  causes: CAUSES,
  states: STATES,
  risks: RISKS,
  events: SENTENCES,
  consequences: {
    refuseClaim: ({ cause }) => `已拒绝：${nameIn(CAUSES, cause)}。`,
    closeTabs: ({ tabs }) => `已关闭 ${[tabs].flat().join('、')}。`,
    freeze: '它的页面已冻结。',
    thaw: '它的页面已唤醒。',
    dispatch: '输入获准发出。',
    yield: '智能体在那里被停下。',
  },
  beginnings: {
    scope: ({ label, client }) => `对话 ${quote(String(label))} 开始，来自 ${client}。`,
    lease: ({ tab, page }) => `智能体申请了 ${tab}（${page}）。`,
    action: actionBegan,
    question: ({ kind, origin }) => `Reins 有一个关于${nameIn(QUESTIONS, kind)}的问题（${origin}）。`,
    grant: ({ channel, origin, lasts }) =>
      `用户在${nameIn(CHANNELS, channel)}中的同意适用于 ${origin}，有效期为${nameIn(TERMS, lasts)}。`,
    run: ({ routine, row, rows }) =>
      `例程 ${quote(String(routine))} 开始运行${row ? `（第 ${row} 行，共 ${rows} 行）` : ''}。`,
  },
  titles: {
    action: stepName,
    question: ({ kind, origin }) => `问题：${nameIn(QUESTIONS, kind)}，${origin}`,
    grant: ({ origin, lasts }) => `授权：${origin}，${nameIn(TERMS, lasts)}`,
    run: ({ routine, row }) => `例程 ${quote(String(routine))}${row ? `，第 ${row} 行` : ''}`,
    browser: '智能体的浏览器',
  },
  began: (kind) => `${kind} 开始。`,
  took: (event, state) => `它收到 ${event}，随后状态为${nameIn(STATES, state)}。`,
  timedOut: (event, state) => `它的计时结束（${event}），随后状态为${nameIn(STATES, state)}。`,
  ended: (actor, outcome) => `${actor} 的结果是${outcome}。`,
  facts: {
    conversation: '对话',
    askedBy: '请求方',
    site: '网站',
    answeredBy: '回答者',
    answer: '回答',
    lasts: '有效期',
    routine: '例程',
    stepsDone: '已完成步骤',
    destination: '目的地',
    from: '出发页面',
    page: '页面',
    element: '元素',
    allowedBy: '允许方',
    approvedBy: '批准方',
    grant: '授权',
    risk: '风险',
    checks: '检查',
    input: '输入',
    evidence: '证据',
    outcome: '结果',
  },
  fromClient: (label, client) => `${label}，来自 ${client}`,
  personIn: (channel) => `用户，在${channel}中`,
  pageIn: (page, tab) => `${page}（${tab}）`,
  asAsked: (element) => `${element}（智能体的描述）`,
  checkFailed: (code) => `未通过：${code}`,
  nobody: '无人',
  input: {
    sent: '已发送一次',
    perhaps: '可能已发送；绝不重发',
    ifNeeded: '如该步骤需要，已发送一次',
    notSent: '未发送',
  },
};
