import type { Emulated, Environment, emulationMethods } from '../../../runtime/protocol/emulation-link.ts';
import type { TabCommands } from '../leased-tab.ts';
import { pause } from '../signal.ts';

const TAKES_EFFECT_MS = 2000;
const LOOK_AGAIN_MS = 30;

function unmetIn(seen: Environment, { viewport, device, colorScheme, locale }: Emulated): string[] {
  return [
    viewport && (seen.screen.width !== viewport.width || seen.screen.height !== viewport.height) && 'size',
    device?.touch && !seen.touch && 'touch screen',
    colorScheme && seen.colorScheme !== colorScheme && 'colour scheme',
    locale && seen.locale !== locale && 'locale',
  ].filter((what) => typeof what === 'string');
}

export const emulationCommands: TabCommands<typeof emulationMethods> = {
  async emulate(tab, { change, reset }) {
    const emulated = reset ? change : { ...tab.control.emulated, ...change };
    await tab.whileHeld(() => tab.control.emulate(emulated));
    for (const deadline = performance.now() + TAKES_EFFECT_MS; ; await pause(LOOK_AGAIN_MS)) {
      const seen = await (await tab.frames.top()).call('environment');
      const unmet = unmetIn(seen, emulated);
      if (unmet.length === 0 || performance.now() > deadline) return { emulated, seen, unmet };
    }
  },
};
