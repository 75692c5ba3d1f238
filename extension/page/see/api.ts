import { environment } from './environment.ts';
import { extract } from './extract.ts';
import { awaitReveal, hidesEverything } from './hidden-root.ts';
import { look } from './look.ts';
import { markdown } from './markdown.ts';
import { hideForPrint, pdfAddressOf } from './pdf.ts';
import { search } from './search.ts';
import { boxToCapture, frameBoxes, liftVeils, mainCanvas, setScene, veilFrames } from './shot.ts';
import { shows } from './shows.ts';
import { asRead } from './still.ts';

export const seeingApi = {
  look: asRead(look),
  search: asRead(search),
  markdown: asRead(markdown),
  extract: asRead(extract),
  shows: asRead(shows),
  awaitReveal,
  hidesEverything,
  setScene,
  frameBoxes,
  veilFrames,
  liftVeils,
  boxToCapture,
  mainCanvas,
  pdfAddressOf,
  hideForPrint: asRead(hideForPrint),
  environment,
};
