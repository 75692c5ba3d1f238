import type { Emulated } from '../../runtime/protocol/emulation-link.ts';
import { cdpOn } from './cdp.ts';

const TOUCH_POINTS = 5;

/** Tells Chrome what a tab, or one of its cross-site frames, is to look like. Whatever is left out is undone. */
export function applyEmulation(tabId: number, emulated: Emulated, session?: string): Promise<unknown> {
  const { viewport, device, colorScheme = '', locale } = emulated;
  const cdp = cdpOn(tabId);
  const resize = (): Promise<unknown> =>
    viewport
      ? cdp('Emulation.setDeviceMetricsOverride', {
          ...viewport,
          screenWidth: viewport.width,
          screenHeight: viewport.height,
          deviceScaleFactor: device?.pixelRatio ?? 0,
          mobile: device?.mobile ?? false,
          screenOrientation:
            viewport.width > viewport.height
              ? { type: 'landscapePrimary', angle: device ? 90 : 0 }
              : { type: 'portraitPrimary', angle: 0 },
        })
      : cdp('Emulation.clearDeviceMetricsOverride');
  const formats = cdp('Emulation.setLocaleOverride', { locale }, session).catch((error: Error) => {
    // Dates and numbers have one locale for a whole process, which another frame of the site has set.
    if (!error.message.includes('already in effect')) throw error;
  });
  return Promise.all([
    !session && resize(),
    formats,
    cdp(
      'Emulation.setTouchEmulationEnabled',
      { enabled: device?.touch ?? false, maxTouchPoints: TOUCH_POINTS },
      session,
    ),
    cdp('Emulation.setUserAgentOverride', { userAgent: device?.userAgent ?? '', acceptLanguage: locale }, session),
    cdp('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: colorScheme }] }, session),
  ]);
}
