// Every app, with how it starts and its jobs.
//
// A job has a `goal` in words, the `path` where it begins, `run` with its steps, and `done`, which gives the oracle for
// the whole job. `prepare` puts in the data that it starts from. Each of the functions is given the running app.
import { adminerJobs } from './jobs/adminer.ts';
import { antdJobs } from './jobs/antd.ts';
import { djangoJobs } from './jobs/django.ts';
import { dokuWikiJobs } from './jobs/dokuwiki.ts';
import { giteaJobs } from './jobs/gitea.ts';
import { jupyterLabJobs } from './jobs/jupyterlab.ts';
import { kitJobs } from './jobs/kits.ts';
import { mailpitJobs } from './jobs/mailpit.ts';
import { nodeRedJobs } from './jobs/node-red.ts';
import { swaggerJobs } from './jobs/swagger.ts';
import { giteaTableJobs, kitTableJobs } from './jobs/tables.ts';
import { tiddlyWikiJobs } from './jobs/tiddlywiki.ts';
import { widgetJobs } from './jobs/widgets.ts';
import { startKits, startSwaggerUi } from './kits.ts';
import {
  startAdminer,
  startDjango,
  startDokuWiki,
  startGitea,
  startJupyterLab,
  startMailpit,
  startNodeRed,
  startTiddlyWiki,
} from './servers.ts';

const APPS = [
  { name: 'kits', start: startKits, jobs: { ...antdJobs, ...kitJobs, ...widgetJobs, ...kitTableJobs } },
  { name: 'swagger', start: startSwaggerUi, jobs: swaggerJobs },
  { name: 'dokuwiki', start: startDokuWiki, jobs: dokuWikiJobs },
  { name: 'tiddlywiki', start: startTiddlyWiki, jobs: tiddlyWikiJobs },
  { name: 'gitea', start: startGitea, jobs: { ...giteaJobs, ...giteaTableJobs } },
  { name: 'node-red', start: startNodeRed, jobs: nodeRedJobs },
  { name: 'jupyterlab', start: startJupyterLab, jobs: jupyterLabJobs },
  { name: 'django', start: startDjango, jobs: djangoJobs },
  { name: 'adminer', start: startAdminer, jobs: adminerJobs },
  { name: 'mailpit', start: startMailpit, jobs: mailpitJobs },
];

/** The apps with only the jobs that are named: by the app, the job, or the start of the job's name. None means all. */
export function chooseJobs(names) {
  const means = (name, app, job) => name === app.name || name === job || job.startsWith(`${name}-`);
  const isKnown = (name) => APPS.some((app) => Object.keys(app.jobs).some((job) => means(name, app, job)));
  const unknown = names.find((name) => !isKnown(name));
  if (unknown !== undefined) {
    const known = APPS.map((app) => `  ${app.name}: ${Object.keys(app.jobs).join(', ')}`);
    throw new Error(`No app or job is called "${unknown}". Choose from:\n${known.join('\n')}`);
  }
  const chosen = APPS.map((app) => {
    const isChosen = ([job]) => names.length === 0 || names.some((name) => means(name, app, job));
    return { ...app, jobs: Object.entries(app.jobs).filter(isChosen) };
  });
  return chosen.filter((app) => app.jobs.length > 0);
}
