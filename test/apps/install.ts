// Installs each app once, into a folder of its own under $APPS or .cache/apps.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT } from '../harness/home.ts';

export const APPS_FOLDER = resolve(process.env.APPS || join(ROOT, '.cache/apps'));

function run(program, args, options = {}) {
  try {
    execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options });
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    throw new Error(`This app is installed with ${program}, which is not on the PATH. Install it, or name other apps.`);
  }
}

/** Calls `install` unless the folder already holds exactly these packages, and returns the folder. */
function installOnce(name, packages, install) {
  const folder = join(APPS_FOLDER, `reins-${name}`);
  const receipt = join(folder, 'installed.json');
  const wanted = JSON.stringify(packages);
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return folder;
  console.error(`Installing ${name} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  install(folder);
  writeFileSync(receipt, wanted);
  return folder;
}

/** Returns the node_modules folder. */
export function fromNpm(name, dependencies) {
  const installed = installOnce(name, dependencies, (folder) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], { cwd: folder });
  });
  return join(installed, 'node_modules');
}

/** Returns the folder of programs. */
export function fromCondaForge(name, packages) {
  const installed = installOnce(name, packages, (folder) => {
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...packages]);
  });
  return join(installed, 'bin');
}

/** Installs system packages, in the versions of the Debian release, unless all of `files` are there. */
export function fromDebian(packages, files) {
  if (files.every(existsSync)) return;
  console.error(`Installing Debian's ${packages.join(', ')}`);
  const asRoot = process.getuid() === 0 ? [] : ['sudo'];
  const aptGet = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '--yes', '-qq'];
  run('env', [...aptGet, 'update']);
  run('env', [...aptGet, 'install', '--no-install-recommends', ...packages]);
}
