import { strToU8, zipSync } from 'fflate';

const OOXML = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${OOXML}/officeDocument/2006/relationships`;

function pack(parts) {
  const types = `<Types xmlns="${OOXML}/package/2006/content-types"/>`;
  const entries = Object.entries({ '[Content_Types].xml': types, ...parts });
  return Buffer.from(
    zipSync(Object.fromEntries(entries.map(([path, xml]) => [path, strToU8(xml)]))),
  );
}

function links(targets) {
  const each = Object.entries(targets).map(
    ([id, [type, target]]) =>
      `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">${each.join('')}</Relationships>`;
}

export function docx(paragraph, cells = []) {
  const p = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const row = cells.map((cell) => `<w:tc>${p(cell)}</w:tc>`).join('');
  const body = `<w:body>${p(paragraph)}<w:tbl><w:tr>${row}</w:tr></w:tbl></w:body>`;
  return pack({
    'word/document.xml': `<w:document xmlns:w="${OOXML}/wordprocessingml/2006/main">${body}</w:document>`,
  });
}

const STYLES = {
  plain: 0,
  date: 14,
  time: 21,
  percent: 9,
  hours: 46,
  code: 164,
  literal: 165,
  dollars: 166,
  euros: 167,
  longDate: 168,
};
const CODES =
  '<numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="0\\%"/><numFmt numFmtId="166" formatCode="_(&quot;$&quot;* #,##0.00_)"/><numFmt numFmtId="167" formatCode="#,##0.00 [$€-407]"/><numFmt numFmtId="168" formatCode="[$-409]mmmm d, yyyy"/></numFmts>';

/** A cell is a string, a number, or a number under the name of its style, as in `{ date: 1 }`. */
export function xlsx(name, rows, { from1904 = false } = {}) {
  const main = `xmlns="${OOXML}/spreadsheetml/2006/main"`;
  const cell = (value, r) => {
    if (typeof value === 'string') return `<c r="${r}" t="inlineStr"><is><t>${value}</t></is></c>`;
    const [[style, number]] = Object.entries(typeof value === 'number' ? { plain: value } : value);
    return `<c r="${r}" s="${Object.keys(STYLES).indexOf(style)}"><v>${Number(number)}</v></c>`;
  };
  const styles = Object.values(STYLES).map((id) => `<xf numFmtId="${id}"/>`);
  const data = rows.map(
    (row, y) =>
      `<row r="${y + 1}">${row.map((value, x) => cell(value, `${'ABCDE'[x]}${y + 1}`)).join('')}</row>`,
  );
  return pack({
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${RELATIONSHIPS}"><workbookPr date1904="${Number(from1904)}"/><sheets><sheet name="${name}" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links({
      a: ['worksheet', 'worksheets/sheet1.xml'],
      b: ['styles', 'styles.xml'],
    }),
    'xl/styles.xml': `<styleSheet ${main}>${CODES}<cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${main}><sheetData>${data.join('')}</sheetData></worksheet>`,
  });
}

/** The slides are stored in the opposite order to the one that they are shown in. */
export function pptx(first, second, notes) {
  const slide = (text) => `<p:sld><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sld>`;
  return pack({
    'ppt/presentation.xml':
      '<p:presentation><p:sldId r:id="b"/><p:sldId r:id="a"/></p:presentation>',
    'ppt/_rels/presentation.xml.rels': links({
      a: ['slide', 'slides/slide1.xml'],
      b: ['slide', '/ppt/slides/slide2.xml'],
    }),
    'ppt/slides/slide1.xml': slide(second),
    'ppt/slides/slide2.xml': slide(first),
    'ppt/slides/_rels/slide1.xml.rels': links({ a: ['notesSlide', '../notesSlides/n.xml'] }),
    'ppt/notesSlides/n.xml': slide(notes),
  });
}

/** One page in a Chinese font that is named, not embedded. */
export function pdf(text, { locked = false } = {}) {
  const hex = Buffer.from(text, 'utf16le').swap16().toString('hex');
  const content = `BT /F 24 Tf 40 700 Td <${hex}> Tj ET`;
  const key = `<${'ab'.repeat(32)}>`;
  const objects = [
    '/Type/Catalog/Pages 2 0 R',
    '/Type/Pages/Kids[3 0 R]/Count 1',
    '/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 8 0 R/Resources<</Font<</F 4 0 R>>>>',
    '/Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[5 0 R]',
    '/Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor 6 0 R/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>',
    '/Type/FontDescriptor/FontName/STSong-Light/Flags 6',
    `/Filter/Standard/V 1/R 2/P -4/O${key}/U${key}`,
  ].map((entries) => `<<${entries}>>`);
  objects.push(`<</Length ${content.length}>>\nstream\n${content}\nendstream`);
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = locked ? `/Encrypt 7 0 R/ID[${key}${key}]` : '';
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`);
}
