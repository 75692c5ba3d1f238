// The languages of Reins' own pages, and the sentences that more than one of those pages shows.

export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** One thing to say to a person, in each language. Whoever shows it picks the reader's. */
export type Wording = Record<Language, string>;

export const inEachLanguage = (word: (language: Language) => string): Wording => ({ en: word('en'), zh: word('zh') });

/** Chinese if any of these language tags is. */
export const languageOf = (...tags: Array<string | undefined>): Language =>
  tags.some((tag) => tag?.startsWith('zh')) ? 'zh' : 'en';

/** Picks the text for a language tag such as `zh-CN`. Every language but Chinese gets English. */
export function inLanguage<Text>(language: string, texts: { en: Text; zh: Text }): Text {
  return texts[languageOf(language)];
}

const en = {
  connected: 'Connected',
  disconnected: 'Not connected',
  stop: 'Stop',
  continue: 'Continue',
  resume: 'Resume',
  allowAgain: 'Allow again',
  close: 'Close',
  awaitsMessage: 'The agent goes on with your next message.',
  answers: {
    once: 'Allow once',
    conversation: 'Allow this site for this conversation',
    always: 'Allow always',
    no: 'Deny',
  },
  secretForConversation: 'Allow this secret for this conversation',
  alwaysMeans: '“Always” covers this site, your tabs on it and ordinary steps. Risky steps still ask.',
  unverified: { no_effect: 'no effect', failed: 'failed', refused: 'refused', uncertain: 'uncertain' },
};

const zh: typeof en = {
  connected: '已连接',
  disconnected: '未连接',
  stop: '停止',
  continue: '继续',
  resume: '恢复',
  allowAgain: '重新允许',
  close: '关闭',
  awaitsMessage: '你发送下一条消息后，智能体就会继续。',
  answers: { once: '允许一次', conversation: '允许本次对话使用此网站', always: '始终允许', no: '拒绝' },
  secretForConversation: '允许本次对话使用此机密',
  alwaysMeans: '“始终允许”包含此网站、你在其上的标签页和普通操作。有风险的操作仍会询问。',
  unverified: { no_effect: '无效果', failed: '失败', refused: '已拒绝', uncertain: '不确定' },
};

export const SHARED_TEXT = { en, zh };

/** The words on the button that gives this answer. A yes to a secret does not allow its site. */
export function answerLabel(language: string, answer: keyof typeof en.answers, aboutSecret = false): string {
  const text = inLanguage(language, SHARED_TEXT);
  return aboutSecret && answer === 'conversation' ? text.secretForConversation : text.answers[answer];
}
