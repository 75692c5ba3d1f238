// PDFs written out by hand, each for one thing that a reader must cope with.
import { deflateSync } from 'node:zlib';

const LATIN = '<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>';
/** Not embedded, and with no table of its own: only Adobe's tables say what its codes are. */
const CHINESE = `<</Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /GBK-EUC-H /DescendantFonts [
  <</Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
    /CIDSystemInfo <</Registry (Adobe) /Ordering (GB1) /Supplement 2>>
    /FontDescriptor <</Type /FontDescriptor /FontName /STSong-Light /Flags 6>> >>]>>`;

/** One page for each content stream. */
export function pdfOf(contents: Array<string | Buffer>, { trailer = '', page = '' } = {}): Buffer {
  const kids = contents.map((_, index) => `${3 + 2 * index} 0 R`).join(' ');
  const objects = [
    '<</Type /Catalog /Pages 2 0 R>>',
    `<</Type /Pages /Kids [${kids}] /Count ${contents.length}>>`,
    ...contents.flatMap((content, index) => {
      const packed = deflateSync(content).toString('latin1');
      return [
        `<</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${4 + 2 * index} 0 R ${page}
          /Resources <</Font <</L ${LATIN} /M ${LATIN.replace('Helvetica', 'Courier')} /C ${CHINESE}>> >> >>`,
        `<</Length ${packed.length} /Filter /FlateDecode>>\nstream\n${packed}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  const entries = objects.map((object, index) => {
    const entry = `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return entry;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${entries.join('')}`;
  return Buffer.from(`${file}${table}trailer <</Size ${size} /Root 1 0 R ${trailer}>>\nstartxref\n${file.length}\n%%EOF`, 'latin1');
}

export const lines = (...texts: string[]): string =>
  `BT /L 11 Tf 14 TL 72 770 Td ${texts.map((text) => `(${text}) '`).join(' ')} ET`;

/** 合同总价, in GBK. */
export const CHINESE_PAGE = 'BT /C 12 Tf 72 770 Td <BACFCDACD7DCBCDB> Tj ET';
export const PICTURE_PAGE = '0 0 200 200 re f';

export const REPORT = pdfOf([lines('Annual report'), lines('The warranty lasts 36 months.'), CHINESE_PAGE]);
export const SCAN = pdfOf([PICTURE_PAGE]);
export const LOCKED = pdfOf([lines('Private')], {
  trailer: `/ID [<01> <01>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <${'ab'.repeat(32)}> /U <${'cd'.repeat(32)}>>>`,
});
export const DAMAGED = Buffer.from('%PDF-1.4\nnot much more');
