// Icon fonts draw pictures for private-use characters, or for words such as "arrow_back". Neither is text to a person.

const PRIVATE_USE = /\p{Co}/gu;
const ICON_FAMILY = /^[^,]*(?:icon|material symbols|awesome|icomoon)/i;
const LIGATURE = /^\s*[a-z\d_]{1,40}\s*$/;

export function withoutGlyphs(text: string): string {
  return text.replace(PRIVATE_USE, '');
}

/** Whether this text is the name of an icon, which the font draws in its place. */
export function isLigature(text: string, style: CSSStyleDeclaration): boolean {
  return LIGATURE.test(text) && ICON_FAMILY.test(style.fontFamily);
}
