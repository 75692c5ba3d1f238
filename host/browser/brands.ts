import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';

/** All that a browser's locations depend on, so that any platform's can be worked out on any other. */
export interface Machine {
  platform: NodeJS.Platform;
  userHome: string;
  env: Record<string, string | undefined>;
}

export const thisMachine = (): Machine => ({ platform: process.platform, userHome: homedir(), env: process.env });

interface BrandFacts {
  title: string;
  extensionsPage: string;
  linux: { commands: string[]; data: string };
  darwin: { app: string; data: string };
  win32: { program: string; data: string; roaming?: true; key: string };
  /** Where an administrator sets its policies: a folder, a preference domain and a registry key. */
  policies?: { linux: string; darwin: string; win32: string };
  /** Where this browser looks for native hosts in Chrome's place, whatever its own directory or key. */
  readsChromes?: NodeJS.Platform[];
  /** It looks for native hosts in the same place even when started with --user-data-dir. */
  ignoresProfile?: true;
}

const BRANDS = {
  chrome: {
    title: 'Google Chrome',
    extensionsPage: 'chrome://extensions',
    linux: { commands: ['google-chrome', 'google-chrome-stable'], data: 'google-chrome' },
    darwin: { app: 'Google Chrome', data: 'Google/Chrome' },
    win32: { program: 'Google/Chrome/Application/chrome.exe', data: 'Google/Chrome/User Data', key: 'Google\\Chrome' },
    policies: { linux: '/etc/opt/chrome', darwin: 'com.google.Chrome', win32: 'Google\\Chrome' },
  },
  chromium: {
    title: 'Chromium',
    extensionsPage: 'chrome://extensions',
    linux: { commands: ['chromium', 'chromium-browser'], data: 'chromium' },
    darwin: { app: 'Chromium', data: 'Chromium' },
    win32: { program: 'Chromium/Application/chrome.exe', data: 'Chromium/User Data', key: 'Chromium' },
    policies: { linux: '/etc/chromium', darwin: 'org.chromium.Chromium', win32: 'Chromium' },
  },
  edge: {
    title: 'Microsoft Edge',
    extensionsPage: 'edge://extensions',
    linux: { commands: ['microsoft-edge', 'microsoft-edge-stable'], data: 'microsoft-edge' },
    darwin: { app: 'Microsoft Edge', data: 'Microsoft Edge' },
    win32: {
      program: 'Microsoft/Edge/Application/msedge.exe',
      data: 'Microsoft/Edge/User Data',
      key: 'Microsoft\\Edge',
    },
    policies: { linux: '/etc/opt/edge', darwin: 'com.microsoft.Edge', win32: 'Microsoft\\Edge' },
  },
  brave: {
    title: 'Brave',
    extensionsPage: 'brave://extensions',
    linux: { commands: ['brave-browser', 'brave'], data: 'BraveSoftware/Brave-Browser' },
    darwin: { app: 'Brave Browser', data: 'BraveSoftware/Brave-Browser' },
    win32: {
      program: 'BraveSoftware/Brave-Browser/Application/brave.exe',
      data: 'BraveSoftware/Brave-Browser/User Data',
      key: 'BraveSoftware\\Brave-Browser',
    },
    readsChromes: ['darwin', 'win32'],
    ignoresProfile: true,
    policies: { linux: '/etc/brave', darwin: 'com.brave.Browser', win32: 'BraveSoftware\\Brave' },
  },
  vivaldi: {
    title: 'Vivaldi',
    extensionsPage: 'vivaldi://extensions',
    linux: { commands: ['vivaldi', 'vivaldi-stable'], data: 'vivaldi' },
    darwin: { app: 'Vivaldi', data: 'Vivaldi' },
    win32: { program: 'Vivaldi/Application/vivaldi.exe', data: 'Vivaldi/User Data', key: 'Vivaldi' },
    readsChromes: ['win32'],
  },
  opera: {
    title: 'Opera',
    extensionsPage: 'opera://extensions',
    linux: { commands: ['opera'], data: 'opera' },
    darwin: { app: 'Opera', data: 'com.operasoftware.Opera' },
    win32: {
      program: 'Programs/Opera/opera.exe',
      data: 'Opera Software/Opera Stable',
      roaming: true,
      key: 'Google\\Chrome',
    },
    readsChromes: ['linux', 'darwin'],
    ignoresProfile: true,
  },
} satisfies Record<string, BrandFacts>;

export type Brand = keyof typeof BRANDS;
export const brands = Object.keys(BRANDS) as Brand[];
export const factsOf = (brand: Brand): BrandFacts => BRANDS[brand];

/** The brands that `--browser` names, however it is capitalised or spelled out. */
export function parseBrands(text: string): Brand[] {
  const name = text.trim().toLowerCase();
  if (name === 'all') return brands;
  const isNamed = (brand: Brand): boolean =>
    [brand, factsOf(brand).title.toLowerCase(), ...factsOf(brand).linux.commands].includes(name);
  const brand = brands.find(isNamed);
  if (!brand)
    throw new Error(`${JSON.stringify(text)} is not a browser that Reins knows. Use ${brands.join(', ')} or all.`);
  return [brand];
}

/** The browser's default user data directory. */
export function dataDirectory(brand: Brand, { platform, userHome, env }: Machine): string {
  const facts = factsOf(brand);
  if (platform === 'darwin') return posix.join(userHome, 'Library/Application Support', facts.darwin.data);
  if (platform !== 'win32') return posix.join(env.XDG_CONFIG_HOME || posix.join(userHome, '.config'), facts.linux.data);
  const root = facts.win32.roaming
    ? (env.APPDATA ?? win32.join(userHome, 'AppData/Roaming'))
    : (env.LOCALAPPDATA ?? win32.join(userHome, 'AppData/Local'));
  return win32.join(root, facts.win32.data);
}

/** Every path at which the browser's program may be, likeliest first. */
export function programPaths(brand: Brand, { platform, userHome, env }: Machine): string[] {
  const facts = factsOf(brand);
  if (platform === 'darwin') {
    const { app } = facts.darwin;
    return ['/', userHome].map((root) => posix.join(root, 'Applications', `${app}.app`, 'Contents/MacOS', app));
  }
  if (platform === 'win32') {
    const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA];
    return roots.flatMap((root) => (root ? [win32.join(root, facts.win32.program)] : []));
  }
  const folders = (env.PATH ?? '').split(':').filter((folder) => posix.isAbsolute(folder));
  return facts.linux.commands.flatMap((command) => folders.map((folder) => posix.join(folder, command)));
}
