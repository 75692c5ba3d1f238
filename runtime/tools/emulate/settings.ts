// From what a model writes to what the browser is told.
import { KnownDevices } from 'puppeteer-core/internal/common/Device.js';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import type { Emulated } from '../../protocol/emulation-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';

type Arguments = ArgumentsOf<'browser_emulate'>;

const SIDE = { least: 100, most: 4000 };
const SUGGESTED = 12;
const KINDS: Record<string, string> = { phone: 'Pixel 5', mobile: 'Pixel 5', tablet: 'iPad Mini' };

const simplified = (name: string): string => name.toLowerCase().replace(/[\s_()-]/g, '');

function deviceNamed(written: string): Pick<Emulated, 'device' | 'viewport'> {
  const wanted = simplified(
    written.trim().replace(/^(?:phone|mobile|tablet)\b/i, (kind) => `${KINDS[kind.toLowerCase()]}`),
  );
  const [name, known] = Object.entries(KnownDevices).find(([each]) => simplified(each) === wanted) ?? [];
  if (!name || !known) {
    const names = Object.keys(KnownDevices).filter((each) => !each.endsWith('landscape'));
    const near = names.filter((each) => simplified(each).startsWith(wanted.slice(0, 4))).slice(-SUGGESTED);
    const choices = ['phone', 'tablet', ...(near.length > 0 ? near : ['iPhone 15', 'Pixel 5', 'iPad Pro'])].join(', ');
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${quote(written)} is not a known device. Give a viewport, or one of: ${choices}.`,
    );
  }
  const { width, height, deviceScaleFactor = 1, isMobile = false, hasTouch = false } = known.viewport;
  return {
    viewport: { width, height },
    device: { name, userAgent: known.userAgent, pixelRatio: deviceScaleFactor, mobile: isMobile, touch: hasTouch },
  };
}

function parseViewport(written: NonNullable<Arguments['viewport']>): Emulated['viewport'] {
  const text = typeof written === 'string' ? written.normalize('NFKC') : `${written.width}x${written.height}`;
  const [, width = 0, height = 0] = (/^\s*(\d+)(?:px)?\s*[x×*,]\s*(\d+)(?:px)?\s*$/i.exec(text) ?? []).map(Number);
  refuseIf(
    [width, height].some((side) => side < SIDE.least || side > SIDE.most),
    `${quote(text)} is not a viewport. Write it like 1280x720, each side from ${SIDE.least} to ${SIDE.most}.`,
  );
  return { width, height };
}

function parseLocale(written: string): string {
  // A shell writes it as zh_CN.UTF-8.
  const tag = written.trim().replace(/\..*/, '').replaceAll('_', '-');
  refuseIf(
    !/^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?$/i.test(tag),
    `${quote(written)} is not a locale. Write it like en-GB or zh-CN.`,
  );
  return new Intl.Locale(tag).baseName;
}

export function changeFor({ device, viewport, colorScheme, locale }: Arguments): Emulated {
  const change: Emulated = device ? deviceNamed(device) : {};
  if (viewport) change.viewport = parseViewport(viewport);
  if (colorScheme) change.colorScheme = colorScheme;
  if (locale) change.locale = parseLocale(locale);
  return change;
}
