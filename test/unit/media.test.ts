import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { saveMedium } from '../../runtime/tools/files/download.ts';
import { extensionFor, place } from '../../runtime/tools/files/file-names.ts';
import { DASH, encode, H264, HLS, probe, SECONDS } from './support/streams.ts';

const root = mkdtempSync(join(tmpdir(), 'reins-media-'));
afterAll(() => rmSync(root, { recursive: true }));
const scratch = () => mkdtempSync(join(root, 'f'));

function save(served, playlist, options = {}) {
  async function fetch(url, range) {
    const name = new URL(url).pathname;
    if (!readdirSync(served).includes(basename(name))) return { status: 404, url, type: '', body: [] };
    const [, first = 0, last = Infinity] = /(\d+)-(\d+)/.exec(range) ?? [];
    const bytes = readFileSync(join(served, name)).subarray(Number(first), Number(last) + 1);
    return { status: range ? 206 : 200, url, type: '', body: [bytes.subarray(0, 7), bytes.subarray(7)] };
  }
  const medium = { url: `https://media.test/${playlist}`, kind: playlist.endsWith('mpd') ? 'dash' : 'hls' };
  const signal = new AbortController().signal;
  return saveMedium({ medium, title: 'Film', folder: scratch(), signal, fetch, progress() {}, ...options });
}

function serving(name, text) {
  const folder = scratch();
  writeFileSync(join(folder, name), text);
  return save(folder, name);
}

const WHOLE = { seconds: SECONDS, codecs: ['h264', 'aac'], width: 160, frames: 60 };
const TWO_SIZES = `-map 0 -map 0 -map 1 ${H264} -s:v:0 80x46 -b:v:0 20k -b:v:1 200k`;

describe('a stream made by ffmpeg is joined into one file with every frame', () => {
  test.each([
    ['HLS in MPEG-TS', `${H264} ${HLS} a.m3u8`, 'a.m3u8', WHOLE],
    [
      'HLS in byte ranges of one MP4',
      `${H264} ${HLS} -hls_segment_type fmp4 -hls_flags single_file a.m3u8`,
      'a.m3u8',
      WHOLE,
    ],
    [
      'HLS with two qualities and separate audio',
      `${TWO_SIZES} ${HLS} -var_stream_map v:0,agroup:a␣v:1,agroup:a␣a:0,agroup:a -master_pl_name a.m3u8 v%v.m3u8`,
      'a.m3u8',
      WHOLE,
    ],
    [
      'HLS with AES-128',
      `${H264} ${HLS} -hls_enc 1 -hls_enc_key 0123456789abcdef -start_number 5 a.m3u8`,
      'a.m3u8',
      WHOLE,
    ],
    ['HLS with audio only', `-vn -c:a aac ${HLS} a.m3u8`, 'a.m3u8', { seconds: SECONDS, codecs: ['aac'] }],
    ['DASH with two qualities', `${TWO_SIZES} ${DASH} a.mpd`, 'a.mpd', WHOLE],
    ['DASH with numbered pieces', `${H264} ${DASH} -use_timeline 0 a.mpd`, 'a.mpd', WHOLE],
    ['DASH in byte ranges', `${H264} ${DASH} -single_file 1 a.mpd`, 'a.mpd', WHOLE],
    [
      'DASH in WebM',
      `-c:v libvpx -deadline realtime -g 10 -c:a libopus ${DASH} -dash_segment_type webm a.mpd`,
      'a.mpd',
      { ...WHOLE, codecs: ['vp8', 'opus'] },
    ],
  ])('%s', async (_, options, playlist, expected) => {
    const { path } = await save(encode(scratch(), options), playlist);
    expect(probe(path)).toEqual(expected);
    expect(readdirSync(dirname(path))).toEqual([basename(path)]);
  });

  test('DASH with only an index', async () => {
    const folder = encode(scratch(), `${H264} -an -movflags dash+global_sidx v.mp4`);
    const representation = '<Representation id="1"><BaseURL>v.mp4</BaseURL><SegmentBase indexRange="800-900"/>';
    const set = `<AdaptationSet mimeType="video/mp4">${representation}</Representation></AdaptationSet>`;
    writeFileSync(join(folder, 'a.mpd'), `<MPD mediaPresentationDuration="PT6S"><Period>${set}</Period></MPD>`);
    expect(probe((await save(folder, 'a.mpd')).path)).toMatchObject({ codecs: ['h264'], frames: 60 });
  });

  test('across a discontinuity, in a playlist saved on Windows', async () => {
    const folder = encode(scratch(), `${H264} ${HLS} a.m3u8`);
    const text = readFileSync(join(folder, 'a.m3u8'), 'utf8');
    const twice = text.replace('#EXT-X-ENDLIST', `#EXT-X-DISCONTINUITY\n${text.slice(text.indexOf('#EXTINF'))}`);
    writeFileSync(join(folder, 'a.m3u8'), `\uFEFF${twice.replaceAll('\n', '\r\n')}`);
    expect(probe((await save(folder, 'a.m3u8')).path)).toEqual({ ...WHOLE, seconds: 2 * SECONDS, frames: 120 });
  });

  test('across two DASH periods', async () => {
    const folder = encode(scratch(), `${H264} ${DASH} a.mpd`);
    const twice = readFileSync(join(folder, 'a.mpd'), 'utf8')
      .replace('PT6.0S', 'PT12.0S')
      .replace(/<Period.*<\/Period>/s, (period) => period + period.replace('start="PT0.0S"', 'start="PT6.0S"'));
    writeFileSync(join(folder, 'a.mpd'), twice);
    expect(probe((await save(folder, 'a.mpd')).path)).toEqual({ ...WHOLE, seconds: 2 * SECONDS, frames: 120 });
  });
});

describe('what cannot be saved is refused, and says why', () => {
  const hls = (line) => `#EXTM3U\n#EXT-X-TARGETDURATION:2\n${line}\n#EXTINF:2,\na.ts\n`;
  const dash = (attributes, inner) =>
    `<MPD ${attributes}><Period><AdaptationSet mimeType="video/mp4">${inner}<Representation id="1"/></AdaptationSet></Period></MPD>`;
  const template = '<SegmentTemplate media="$Number$.m4s" duration="1" timescale="90000"/>';

  test.each([
    ['a.m3u8', /DRM \(FairPlay\)/, hls('#EXT-X-KEY:METHOD=SAMPLE-AES,URI="skd://k"')],
    ['a.m3u8', /DRM \(PlayReady\)/, hls('#EXT-X-KEY:METHOD=AES-128,URI="k",KEYFORMAT="com.microsoft.playready"')],
    ['a.mpd', /DRM \(Widevine\)/, dash('', '<ContentProtection schemeIdUri="urn:uuid:EDEF8BA9-79D6-4ACE-A3C8"/>')],
    ['a.m3u8', /live stream/, hls('')],
    ['a.mpd', /live stream/, dash('type="dynamic"', template)],
    ['a.mpd', /more than 200000 pieces/, dash('mediaPresentationDuration="PT9000H"', template)],
    ['a.m3u8', /usable HLS playlist/, '<html>Sign in</html>'],
    ['a.mpd', /usable DASH playlist/, '<html>Sign in</html>'],
    ['a.m3u8', /answered 404 for ".*a\.ts"/, `${hls('')}#EXT-X-ENDLIST`],
    ['a.ts', /not valid video/, `${hls('')}#EXT-X-ENDLIST`],
  ])('%s: %s', (name, why, text) => expect(serving(name, text)).rejects.toThrow(why));

  test('a cancelled save leaves nothing behind', async () => {
    const folder = scratch();
    const cancel = new AbortController();
    const options = { folder, signal: cancel.signal, progress: () => cancel.abort() };
    await expect(save(encode(scratch(), `${H264} ${HLS} a.m3u8`), 'a.m3u8', options)).rejects.toThrow(/abort/);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('a name from a page', () => {
  const fileOf = (text) => {
    writeFileSync(join(root, 'made'), text);
    return join(root, 'made');
  };

  test('stays in the folder, is not hidden, and takes no other file’s place', async () => {
    const folder = scratch();
    const parts = fc.constantFrom(
      '..',
      '.',
      '/',
      '\\',
      'C:',
      '\0',
      '\n',
      'con',
      ' ',
      '~',
      '\u202e',
      '😀'.repeat(70),
      'a',
    );
    const placed = new Map();
    await fc.assert(
      fc.asyncProperty(fc.array(parts), async (name) => {
        const path = await place(fileOf(String(placed.size)), folder, name.join(''), '.png');
        expect(dirname(path)).toBe(folder);
        expect(basename(path)).toMatch(/^[^.\\:\n\u202e][^\\:\n\u202e]*\.png$/);
        expect(placed.has(path)).toBe(false);
        placed.set(path, String(placed.size));
      }),
      { seed: 10, numRuns: 200 },
    );
    for (const [path, text] of placed) expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('does not write through a link', async () => {
    const [folder, elsewhere] = [scratch(), scratch()];
    symlinkSync(join(elsewhere, 'target'), join(folder, 'a.png'));
    expect(basename(await place(fileOf('x'), folder, 'a', '.png'))).toBe('a (1).png');
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  test('never gives the file a program’s extension', () => {
    expect(extensionFor('https://a.test/run.exe', 'image/jpeg')).toBe('.jpg');
    expect(extensionFor('https://a.test/run.exe', 'image/exe')).toBe('.bin');
    expect(extensionFor('https://a.test/Clip.MP4?x=1', 'application/octet-stream')).toBe('.mp4');
  });
});
