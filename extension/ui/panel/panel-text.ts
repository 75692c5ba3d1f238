import { inLanguage, SHARED_TEXT } from '../../../runtime/common/languages.ts';
import { language } from '../popup-text.ts';

const english = {
  links: { connected: SHARED_TEXT.en.connected, bridgeOff: 'Bridge is off', disconnected: SHARED_TEXT.en.disconnected },
  linkFixes: {
    connected: 'This browser is connected to Reins.',
    bridgeOff: 'Switch it on in DSH, under Settings > Plugins > Reins.',
    disconnected: 'Start DSH. If this stays, its Settings > Plugins > Reins names the fix.',
  },
  held: (tabs: number) => (tabs === 1 ? '1 tab held' : `${tabs} tabs held`),
  point: 'Point',
  pointHint: 'Send an element or the selection to the conversation',
  stop: SHARED_TEXT.en.stop,
  stopCapture: 'Stop capture',
  capturing: 'Network traffic is being recorded.',
  sharing: 'The pages that you look at are shared.',
  shared: (title: string) => `Sharing ${title}`,
  withheld: 'This site is not allowed, so its page is not shared.',
  notAllowed: (site: string) => `${site} is not an allowed site.`,
  allowSite: 'Allow this site',
  stopSharing: 'Stop sharing',
  // With an access key.
  pointMenu: 'Point Reins at t&his',
  picking: 'Click an element in the page. Esc cancels.',
  sent: (what: string) => `${what} goes to the agent with your next message.`,
  notSent: 'Not sent.',
  cannotPoint: 'Reins cannot reach into this page. Point at an ordinary http(s) page.',
  address: 'DSH address',
  save: 'Save',
  badAddress: 'Write an http(s) address, such as 127.0.0.1:3080. Leave it empty to use the DSH that is connected.',
  openInTab: 'Open in a tab',
  unreachable: (address: string) =>
    `DSH does not answer at ${address}. Start it with "dsh web", or change the address.`,
  refused: (address: string) => `DSH at ${address} cannot be shown in a panel.`,
};

const chinese: typeof english = {
  links: { connected: SHARED_TEXT.zh.connected, bridgeOff: '桥接已关闭', disconnected: SHARED_TEXT.zh.disconnected },
  linkFixes: {
    connected: '此浏览器已连接到 Reins。',
    bridgeOff: '请在 DSH 的“设置 > 插件 > Reins”中开启。',
    disconnected: '请启动 DSH。若仍未连接，请查看它的“设置 > 插件 > Reins”。',
  },
  held: (tabs) => `${tabs} 个标签页使用中`,
  point: '指给它看',
  pointHint: '把一个元素或选中的文字发送到对话',
  stop: SHARED_TEXT.zh.stop,
  stopCapture: '停止抓包',
  capturing: '正在记录网络请求。',
  sharing: '你查看的页面会被共享。',
  shared: (title) => `正在共享 ${title}`,
  withheld: '此网站未获允许，页面不会共享。',
  notAllowed: (site) => `${site} 不在允许的网站之列。`,
  allowSite: '允许此网站',
  stopSharing: '停止共享',
  pointMenu: '指给 Reins 看',
  picking: '请点击页面中的元素，按 Esc 取消。',
  sent: (what) => `${what} 将随你的下一条消息发给智能体。`,
  notSent: '未发送。',
  cannotPoint: 'Reins 无法访问此页面。请在普通的 http(s) 页面上使用。',
  address: 'DSH 地址',
  save: '保存',
  badAddress: '请输入 http(s) 地址，例如 127.0.0.1:3080。留空则使用已连接的 DSH。',
  openInTab: '在标签页中打开',
  unreachable: (address) => `${address} 上的 DSH 没有响应。请用“dsh web”启动，或更改地址。`,
  refused: (address) => `${address} 上的 DSH 无法在侧边栏中显示。`,
};

export const words = inLanguage(language, { en: english, zh: chinese });
