import * as z from 'zod';
import { factsOf } from '../browser/brands.ts';
import { installedBrands } from '../browser/find.ts';
import { type PolicySource, policySources } from '../browser/policies.ts';
import { extensionId } from '../install/placement.ts';
import { personsRegistrations } from '../install/registration.ts';
import { broken, type Finding, isBroken, note } from './finding.ts';

const NAME = 'browser policy';

const Policies = z.record(z.string(), z.unknown());
type Policies = z.infer<typeof Policies>;
const ExtensionSettings = z.record(z.string(), z.record(z.string(), z.unknown()));

/** The registry has numbers for true and false. */
const isOn = (value: unknown): boolean => value === true || value === 1;
const isOff = (value: unknown): boolean => value === false || value === 0;

/** A list in ExtensionSettings. An entry for the extension takes the place of the one for all extensions. */
function listFor(id: string, policies: Policies, list: string): unknown[] {
  const settings = ExtensionSettings.safeParse(policies.ExtensionSettings).data ?? {};
  const own = Object.entries(settings).find(([ids]) => ids.split(',').some((each) => each.trim() === id))?.[1];
  const entries = (own ?? settings['*'])?.[list];
  return Array.isArray(entries) ? entries : [];
}

interface Rule {
  policy: string;
  effect: string;
  applies(policies: Policies, id: string): boolean;
  /** Reins may work in the person's browser all the same. */
  mayWork?: true;
}

const RULES: Rule[] = [
  {
    policy: 'DeveloperToolsAvailability',
    effect: 'forbids the debugger',
    applies: (policies) => policies.DeveloperToolsAvailability === 2,
  },
  {
    policy: 'DeveloperToolsDisabled',
    effect: 'forbids the debugger',
    applies: (policies) => isOn(policies.DeveloperToolsDisabled) && policies.DeveloperToolsAvailability === undefined,
  },
  {
    policy: 'ExtensionSettings',
    effect: 'forbids the debugger, in blocked_permissions',
    applies: (policies, id) => listFor(id, policies, 'blocked_permissions').includes('debugger'),
  },
  {
    policy: 'ExtensionSettings',
    effect: 'has runtime_blocked_hosts, which in some browsers forbids the debugger on every site',
    applies: (policies, id) => listFor(id, policies, 'runtime_blocked_hosts').length > 0,
    mayWork: true,
  },
  {
    policy: 'DisableScreenshots',
    effect: 'forbids screenshots, and in some browsers forbids the debugger',
    applies: (policies) => isOn(policies.DisableScreenshots),
    mayWork: true,
  },
  {
    policy: 'NativeMessagingUserLevelHosts',
    effect: 'forbids the native host',
    applies: (policies) => isOff(policies.NativeMessagingUserLevelHosts),
  },
  {
    policy: 'RemoteDebuggingAllowed',
    effect: "keeps Reins from starting the agent's own browser",
    applies: (policies) => isOff(policies.RemoteDebuggingAllowed),
    mayWork: true,
  },
];

/** What one browser's policies mean for the extension with this id. */
export function judgePolicies(browser: string, sources: PolicySource[], id: string): Finding[] {
  const findings: Finding[] = [];
  const policies: Policies = {};
  const places = new Map<string, string>();
  for (const { place, read } of sources) {
    try {
      for (const [name, value] of Object.entries(Policies.parse(read()))) {
        policies[name] = value;
        places.set(name, place);
      }
    } catch (error) {
      const why = (error as NodeJS.ErrnoException).code ?? 'it is not plain JSON';
      findings.push(note(NAME, `${browser}: ${place} cannot be read (${why}).`, 'Look at chrome://policy.'));
    }
  }
  for (const { policy, effect, mayWork } of RULES.filter(({ applies }) => applies(policies, id))) {
    const detail = `${browser}: the policy ${policy}, in ${places.get(policy)}, ${effect}.`;
    const fix = `Ask your administrator to change it (Reins' extension is ${id}), or use a browser that is not managed.`;
    findings.push((mayWork ? note : broken)(NAME, detail, fix));
  }
  return findings;
}

/** A policy is only worth a note while another of the person's browsers is free of it. */
export function checkPolicies(home: string): Finding[] {
  const registered = new Map(personsRegistrations(home).map((each) => [each.browser, each.extensionId]));
  const brands = registered.size > 0 ? [...registered.keys()] : installedBrands();
  const byBrowser = brands.map((brand) =>
    judgePolicies(factsOf(brand).title, policySources(brand), registered.get(brand) ?? extensionId()),
  );
  if (byBrowser.every((findings) => findings.some(isBroken))) return byBrowser.flat();
  return byBrowser.flat().map(({ name, detail, fix }) => note(name, detail, fix));
}
