// The words of this page's reader.
import { languageOf } from '../../../runtime/common/languages.ts';
import { CONTROLS } from './controls.ts';

export const language = languageOf(new URLSearchParams(location.search).get('lang') ?? navigator.language);
export const words = CONTROLS[language];
