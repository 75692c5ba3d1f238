import type { Area, Shot } from '../../../runtime/protocol/seeing-link.ts';
import { type Box, intersect } from '../../page/see/box.ts';

/** DSH takes no larger image. */
const MAX_SIDE = 2000;
/** Some MCP clients refuse a result over 1 MB, and base64 adds a third. */
const MAX_BYTES = 700_000;
const JPEG_QUALITIES = [0.8, 0.6, 0.4, 0.2, 0.1, 0.03];
const GRID_SIDE = 32;
const SAMPLES = 5;

export interface Marking {
  covers: Box[];
  labels: { text: string; box: Box }[];
}

export function scaleFor({ width, height }: Area): number {
  return Math.min(1, MAX_SIDE / Math.max(width, height));
}

/** Cuts an area out of a capture of `captured`, at one pixel to the CSS pixel where that fits, and marks it. */
export async function paint(
  base64: string,
  captured: Area,
  area: Area,
  { covers, labels }: Marking,
): Promise<OffscreenCanvas> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const scale = scaleFor(area);
  const canvas = new OffscreenCanvas(
    Math.max(1, Math.round(area.width * scale)),
    Math.max(1, Math.round(area.height * scale)),
  );
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, captured.x, captured.y, captured.width, captured.height);
  bitmap.close();
  const margin = 2 / scale;
  for (const { left, top, right, bottom } of covers) {
    context.fillRect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin);
  }
  const height = 13 / scale;
  Object.assign(context, { font: `bold ${11 / scale}px sans-serif`, textBaseline: 'middle', strokeStyle: '#c2185b' });
  const taken = labels.map(({ box }) => box);
  for (const { left, top, right, bottom } of taken) context.strokeRect(left, top, right - left, bottom - top);
  for (const { text, box } of labels) {
    const width = context.measureText(text).width + 2 * margin;
    const spot = spotBeside(box, { width, height }, area, taken);
    taken.push(spot);
    context.fillStyle = '#c2185b';
    context.fillRect(spot.left, spot.top, width, height);
    context.fillStyle = '#fff';
    context.fillText(text, spot.left + margin, spot.top + height / 2);
  }
  return canvas;
}

/** Above the box, or wherever else around it a label hides the least of the other controls and labels. */
function spotBeside(box: Box, { width, height }: Pick<Area, 'width' | 'height'>, area: Area, taken: Box[]): Box {
  const at = (x: number, y: number): Box => {
    const left = Math.max(area.x, Math.min(x, area.x + area.width - width));
    const top = Math.max(area.y, Math.min(y, area.y + area.height - height));
    return { left, top, right: left + width, bottom: top + height };
  };
  const sizeOf = ({ left, top, right, bottom }: Box): number => Math.max(0, right - left) * Math.max(0, bottom - top);
  const hides = (spot: Box): number => taken.reduce((sum, other) => sum + sizeOf(intersect(spot, other)), 0);
  const spots = [
    at(box.left, box.top - height),
    at(box.right, box.top),
    at(box.left - width, box.top),
    at(box.left, box.bottom),
    at(box.right - width, box.top),
  ];
  return spots.reduce((best, spot) => (hides(spot) < hides(best) ? spot : best));
}

function sizeOfPng(base64: string): Pick<Area, 'width' | 'height'> {
  const header = new DataView(
    Uint8Array.from(atob(base64.slice(0, 32)), (character) => character.charCodeAt(0)).buffer,
  );
  return { width: header.getUint32(16), height: header.getUint32(20) };
}

/** Whether a capture has the proportions of this area, to within the rounding of both. */
export function isShapedLike(base64: string, { width, height }: Area): boolean {
  const png = sizeOfPng(base64);
  const slack = 2 * Math.max(1, width / png.width) * (1 + height / width);
  return Math.abs((png.height * width) / png.width - height) <= slack;
}

/** A PNG that needs no change goes on as it is. */
export function asItIs(base64: string, { width, height }: Area): Shot['picture'] | undefined {
  const png = sizeOfPng(base64);
  const fits = Math.max(width, height) <= MAX_SIDE && base64.length * 0.75 <= MAX_BYTES;
  return fits && png.width === width && png.height === height
    ? { base64, mediaType: 'image/png', width, height }
    : undefined;
}

export async function encode(canvas: OffscreenCanvas): Promise<Shot['picture']> {
  let blob = await canvas.convertToBlob();
  for (const quality of JPEG_QUALITIES) {
    if (blob.size > MAX_BYTES) blob = await canvas.convertToBlob({ type: 'image/jpeg', quality });
  }
  const mediaType = blob.type === 'image/png' ? 'image/png' : 'image/jpeg';
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return {
    base64: String(reader.result).replace(/^[^,]*,/, ''),
    mediaType,
    width: canvas.width,
    height: canvas.height,
  };
}

const COLOURS = {
  k: 'black',
  d: 'dark grey',
  l: 'light grey',
  w: 'white',
  r: 'red',
  o: 'orange',
  n: 'brown',
  y: 'yellow',
  g: 'green',
  c: 'cyan',
  b: 'blue',
  p: 'purple',
  m: 'pink',
};
type Letter = keyof typeof COLOURS;
const HUES: [upTo: number, letter: Letter][] = [
  [15, 'r'],
  [45, 'o'],
  [70, 'y'],
  [165, 'g'],
  [195, 'c'],
  [260, 'b'],
  [305, 'p'],
  [345, 'm'],
];

/** A fixed set of colours, so that a letter means the same from one grid to the next. */
function letterOf(red: number, green: number, blue: number): Letter {
  const most = Math.max(red, green, blue);
  const least = Math.min(red, green, blue);
  if (most - least < 32) return most < 48 ? 'k' : most < 140 ? 'd' : most < 232 ? 'l' : 'w';
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const letter = HUES.find(([upTo]) => hue < upTo)?.[1] ?? 'r';
  return letter === 'o' && most < 170 ? 'n' : letter;
}

/** Each cell takes the colour that most of it has, since an average of two colours is a third. */
export function toGrid(canvas: OffscreenCanvas): Shot['picture'] {
  const { width, height } = canvas;
  const { data } = (canvas.getContext('2d') as OffscreenCanvasRenderingContext2D).getImageData(0, 0, width, height);
  const side = Math.max(1, Math.max(width, height) / GRID_SIDE);
  const [columns, rowCount] = [width, height].map((length) => Math.max(1, Math.round(length / side))) as [
    number,
    number,
  ];
  const cell = (column: number, row: number): Letter => {
    const samples = Array.from({ length: SAMPLES ** 2 }, (_, sample) => {
      const x = Math.floor(((column + ((sample % SAMPLES) + 0.5) / SAMPLES) * width) / columns);
      const y = Math.floor(((row + (Math.floor(sample / SAMPLES) + 0.5) / SAMPLES) * height) / rowCount);
      const [red = 0, green = 0, blue = 0] = data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3);
      return letterOf(red, green, blue);
    });
    const [commonest] = [...Map.groupBy(samples, (letter) => letter)].sort(
      ([, one], [, other]) => other.length - one.length,
    );
    return commonest?.[0] ?? 'k';
  };
  const rows = Array.from({ length: rowCount }, (_, row) =>
    Array.from({ length: columns }, (_, column) => cell(column, row)).join(''),
  );
  const used = rows.join('');
  return { rows, colours: Object.fromEntries(Object.entries(COLOURS).filter(([letter]) => used.includes(letter))) };
}
