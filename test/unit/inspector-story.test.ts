import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { History } from '../../inspector/page/history.ts';
import { chaptersOf, Narrator } from '../../inspector/page/story/lines.ts';
import { storyInChinese } from '../../inspector/page/words/story-chinese.ts';
import { storyInEnglish } from '../../inspector/page/words/story-english.ts';
import { sentence } from '../../runtime/journal/sentences.ts';
import { CHINESE_VERBS, chinese } from '../../runtime/journal/words/chinese.ts';
import { english } from '../../runtime/journal/words/english.ts';
import { ActionName } from '../../runtime/protocol/actions/step.ts';
import { targetForJournal } from '../../runtime/tools/act/wording.ts';
import { entriesIn, replayed, scratch } from './support/scratch.ts';
import { Script } from './support/script.ts';

function read(path, language = 'en') {
  const history = new History(language);
  for (const entry of entriesIn(path)) history.add(entry);
  const narrator = new Narrator(history, language);
  const stories = chaptersOf(history.moments).map(({ conversation, moments }) => [
    conversation.title,
    moments.map((moment) => {
      const { doer, text, outcome, notes } = narrator.line(moment);
      return [`${doer}:`, text, outcome ? `[${outcome}]` : [], notes].flat().join(' ');
    }),
  ]);
  return { history, stories: Object.fromEntries(stories) };
}

function play(scene, language = 'en') {
  const directory = scratch();
  const script = new Script(directory);
  const cast = scene(script);
  script.close();
  expect(replayed(directory).findings).toEqual([]);
  return { ...read(directory, language), cast };
}

test('the story says who asked, who allowed, what happened and what the person did', () => {
  expect(play((script) => script.morning()).stories).toMatchInlineSnapshot(`
    {
      "Compare grinders": [
        "agent: The agent asked for tab t1, on https://shop.test/. [refused] Why: the tab was already taken.",
        "agent: The agent began work in tab t2, on https://reviews.test/grinders. Allowed by the person's settings.",
        "agent: The agent read https://reviews.test/grinders.",
        "agent: The agent tried to click the button "Show more". [no_effect] The input was sent, and nothing came of it. On https://shop.test/cart. Allowed by the person's settings.",
        "person: The person switched away from the conversation.",
        "reins: The agent's work in tab t2 ended. Why: the conversation was hidden.",
        "agent: The agent's turn ended.",
      ],
      "Order coffee": [
        "agent: The agent began work in tab t1, on https://shop.test/cart. Allowed by the person's settings.",
        "agent: The agent read https://shop.test/cart.",
        "agent: The agent clicked the button "Continue". [verified] On https://shop.test/cart. Allowed by the person's settings.",
        "agent: The agent tried to click an element. [refused] No input was sent. Why: the element had changed or gone (STALE_REF). On https://shop.test/cart. Allowed by the person's settings.",
        "agent: The agent tried to click the button "Apply". [failed] The input was sent, and the result was not what was asked for. On https://shop.test/cart. Allowed by the person's settings.",
        "person: The person took over tab t1.",
        "agent: The agent tried to click the button "Add a grinder". [uncertain] The input may have been sent. Reins did not send it again. Why: the person took the tab. On https://shop.test/cart. Allowed by the person's settings.",
        "person: The person gave tab t1 back.",
        "reins: Reins asked about a risky step: https://shop.test.",
        "person: The person allowed it once, in the popup.",
        "agent: The agent clicked the button "Pay now". [verified] On https://shop.test/cart. Allowed by the person, in the popup.",
        "person: The person pressed Stop in the popup.",
        "agent: The agent's turn ended.",
      ],
    }
  `);
});

test('a routine, a subagent, a refused question and a grant that is taken back are told, and named in the tree', () => {
  const { stories, history } = play((script) => {
    const scope = script.conversation('a');
    const grant = script.allow(scope, { kind: 'origin', answer: 'conversation' });
    script.send(grant, { type: 'person.withdrew' }, 'extension');
    const child = script.conversation('b', { label: 'Helper', parent: scope });
    script.allow(child, { kind: 'tab', answer: 'no', offers: ['once'] });
    const run = { routine: 'reorder', digest: 'd', sites: ['https://shop.test'], risks: [], steps: 2, row: 3, rows: 9 };
    script.system.start('run', { id: 'run:1', scope, ...run });
    script.send('run:1', { type: 'step.verified' });
    script.send('run:1', { type: 'step.stopped', code: 'NOT_FOUND', withheld: true });
  });
  expect(stories).toMatchInlineSnapshot(`
    {
      "a": [
        "reins: Reins asked about a new site: https://shop.test.",
        "person: The person allowed it for this conversation, in the popup.",
        "person: The person took back their yes for https://shop.test.",
        "agent: The agent started a subagent, "Helper".",
        "reins: Reins asked about one of their tabs: https://shop.test. In the subagent "Helper".",
        "person: The person said no, in the popup. In the subagent "Helper".",
        "agent: The routine "reorder" began, for row 3 of 9.",
        "agent: The routine "reorder" ended, with 1 of 2 steps verified. [stopped] Why: nothing on the page matched (NOT_FOUND).",
      ],
    }
  `);
  expect([...history.actors.values()].map(({ title }) => title)).toMatchInlineSnapshot(`
    [
      "a",
      "Question: a new site, shop.test",
      "Grant: shop.test, for the conversation",
      "Helper",
      "Question: one of their tabs, shop.test",
      "Routine "reorder", row 3",
    ]
  `);
  expect(history.moments.at(-1).landmark).toBe('failure');
});

test('a lease is named for the page that its tab had at each step, and a navigation for where it was going', () => {
  const { history, stories, cast } = play((script) => {
    const lease = script.claim(script.conversation('a'), 't1');
    const asked = { kind: 'navigate', page: 'https://shop.test/cart', destination: 'https://news.test/' };
    script.send(lease, { type: 'action.requested', action: 'action:go', ...asked });
    script.send('action:go', { type: 'call.cancelled' });
    script.send(lease, { type: 'page.read', tool: 'browser_act', bytes: 1, page: 'https://shop.test/paid' });
    return lease;
  });
  const lease = history.actors.get(cast);
  expect([lease.titleAt(lease.moments[0].index), lease.title]).toEqual(['t1 shop.test/cart', 't1 shop.test/paid']);
  expect(lease.story(history).facts).toContainEqual({ label: 'Page', text: 'https://shop.test/paid in t1' });
  expect(stories.a.at(-1)).toBe(
    'agent: The agent tried to go to https://news.test/. [refused] No input was sent. Why: the call was cancelled.',
  );
});

test.each(['released/journal', 'released/incident.jsonl', 'frozen/renamed-state', 'current'])(
  'the journal %s is told whole in each language',
  (name) => {
    const path = fileURLToPath(new URL(`../golden/${name}`, import.meta.url));
    for (const language of ['en', 'zh']) {
      const { history, stories } = read(path, language);
      const lines = Object.values(stories).flat();
      const actions = [...history.actors.values()].filter(({ kind }) => kind === 'action');
      const told = chaptersOf(history.moments).flatMap(({ moments }) => moments.map(({ owner }) => owner));
      expect(actions.length).toBeGreaterThan(3);
      expect(actions.filter((action) => !told.includes(action))).toEqual([]);
      const said = [...lines, ...history.moments.map((moment) => sentence(moment, history.words))];
      expect(said.filter((line) => /undefined|null|\[object/.test(line))).toEqual([]);
      if (language === 'zh') expect(said.filter((line) => /\b(the|agent was|person)\b(?!:)/i.test(line))).toEqual([]);
    }
  },
);

test('whatever has words in English has them in Chinese, and so has every action', () => {
  const keysOf = (words) =>
    Object.entries(words).flatMap(([name, table]) =>
      typeof table === 'object' ? Object.keys(table).map((key) => `${name} ${key}`) : [],
    );
  expect(keysOf(chinese)).toEqual(expect.arrayContaining(keysOf(english)));
  expect(keysOf(storyInChinese)).toEqual(expect.arrayContaining(keysOf(storyInEnglish)));
  expect(Object.keys(CHINESE_VERBS)).toEqual(expect.arrayContaining(ActionName.options));
  expect(ActionName.options.filter((kind) => storyInEnglish.did({ kind }).includes('used'))).toEqual([]);
});

test.each([
  ['text=Checkout', 'text', 'Checkout'],
  ['role=button "Pay"', 'button', 'Pay'],
  ['e1', 'link', 'Home'],
  ['e2', 'ref', 'e2'],
  ['120,340', 'point', '120,340'],
  ['css=input[name=q][value="a]b" i]', 'css', 'input[name=q][value=…]'],
  ['css=a[href$=?user=ann]', 'css', 'a[href$=…]'],
])('the target %s is journaled as %s %s', (written, role, name) => {
  const tab = {
    call: { scope: { refs: { peek: (ref) => (ref === 'e1' ? { role: 'link', name: 'Home' } : undefined) } } },
  };
  expect(targetForJournal(tab, written)).toEqual({ role, name });
});
