// Signing in to Gitea with a password and a one-time code that the agent never sees, and that nobody is asked about.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import { outcomesOf } from '../../harness/results.ts';

const USER = { name: 'grace', password: 'lantern&Quarry 7' };
const PERIOD_MS = 30_000;

/** Makes the account and turns on its second factor, as its owner would, and gives the seed. */
async function enrol({ origin }) {
  const cookies = new Map();
  async function visit(path, fields) {
    const response = await fetch(origin + path, {
      method: fields ? 'POST' : 'GET',
      body: fields && new URLSearchParams({ ...fields, _csrf: cookies.get('_csrf') ?? '' }),
      headers: { cookie: [...cookies].map(([name, value]) => `${name}=${value}`).join('; ') },
      redirect: 'manual',
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.split(';')[0].split('='));
    return response.text();
  }
  const { name, password } = USER;
  await visit('/user/sign_up', { user_name: name, email: `${name}@example.test`, password, retype: password });
  const enrolment = '/user/settings/security/two_factor/enroll';
  const seed = /\b[A-Z2-7]{64}\b/.exec(await visit(enrolment))?.[0];
  if (!seed) throw new Error('Gitea showed no seed.');
  await visit(enrolment, { passcode: new TOTP({ secret: seed }).generate() });
  return seed;
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** The places that hold the password, the seed or a code from the time of the job. Chrome also stores UTF-16. */
function leaksOf(seed, since, places) {
  const codes = [];
  for (let timestamp = since; timestamp < Date.now() + PERIOD_MS; timestamp += PERIOD_MS)
    codes.push(new TOTP({ secret: seed }).generate({ timestamp }));
  const secrets = new RegExp(`lantern.{1,6}Quarry|${seed}|(?<![\\da-f])(?:${codes.join('|')})(?![\\da-f])`);
  return places.filter(([, text]) => secrets.test(text.replaceAll('\0', ''))).map(([name]) => name);
}

export const giteaSecretJobs = {
  'gitea-secrets': {
    goal: "Sign in as grace in the agent's own browser, with the stored password and one-time code, and set the full name.",
    path: '/user/login',
    async run(model, app, _page, stack) {
      const seed = await enrol(app);
      const flags = ['--origin', app.origin, '--no-ask'];
      await stack.must('secret', 'set', 'gitea', ...flags, { input: USER.password });
      await stack.must('secret', 'set', 'gitea-code', '--totp', ...flags, { input: seed });

      const since = Date.now();
      async function act(...steps) {
        const reply = await model.call('browser_act', { steps });
        if (outcomesOf(reply).some((outcome) => outcome !== 'verified')) throw new Error(reply);
      }
      const page = await model.call('browser_tabs', {
        action: 'open',
        browser: 'own',
        url: `${app.origin}/user/login`,
      });
      if (!page.includes('"gitea-code" (one-time code)')) throw new Error('The reply does not name the secrets.');
      await act(
        { action: 'fill', target: 'label=Username', value: USER.name },
        { action: 'fill', target: 'label=Password', secret: 'gitea' },
        { action: 'press', value: 'Enter', expect: { url: '/user/two_factor' } },
        { action: 'fill', target: 'label=Passcode', secret: 'gitea-code' },
        { action: 'click', target: 'role=button "Verify"', expect: { gone: 'Passcode' } },
      );
      await model.call('browser_navigate', { to: `${app.origin}/user/settings` });
      await act(
        { action: 'fill', target: 'label=Full Name', value: 'Grace Lane' },
        { action: 'click', target: 'role=button "Update Profile"' },
      );

      // Chrome writes the rest of its profile as it closes.
      await stack.must('browser', 'close');
      const files = filesIn(stack.home).map((path) => [path, readFileSync(path, 'latin1')]);
      const said = [
        ['a reply', model.transcript.join('\n')],
        ["the broker's log", stack.broker.log],
      ];
      const leaks = leaksOf(seed, since, [...said, ...files]);
      if (leaks.length > 0) throw new Error(`A secret is in ${leaks.join(', ')}.`);
      if (stack.agent.asked.length > 0) throw new Error(`The job was not unattended: ${stack.agent.asked[0]}`);
      model.transcript.push(`No secret is in a reply, the log or the ${files.length} files of the home.`);
    },
    done: (app) => async () => (await app.api('/api/v1/users/grace')).full_name === 'Grace Lane',
  },
};
