import type { Environment } from '../../../runtime/protocol/emulation-link.ts';

export function environment(): Environment {
  return {
    screen: { width: screen.width, height: screen.height },
    layoutWidth: innerWidth,
    touch: navigator.maxTouchPoints > 0,
    colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    locale: navigator.language,
  };
}
