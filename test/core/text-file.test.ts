import { readTextFile } from '../../src/core/text-file';
import { expectRefusal } from '../support/refusal';
import { scratchFile } from '../support/scratch';

const read = (content: string | Buffer) => readTextFile(scratchFile('file.txt', content), 1);

test.each([
  ['a\r\nb\r\n', 'a\nb\n'],
  ['a\rb\r\rc', 'a\nb\n\nc'],
  ['a\r\r\nb', 'a\nb'],
])('the line ends of %j are read as in %j', (content, text) => {
  expect(read(content)).toBe(text);
});

test('a file of nothing but carriage returns is read to its end', () => {
  expect(read('\r'.repeat(1_000_000))).toBe('\n'.repeat(1_000_000));
});

describe.each(['Köln 44.10.20.10 – 44.10.20.40 “€”\n', '::1', '1'])('%j is read from', (text) => {
  const utf16 = (content: string) => Buffer.from(content, 'utf16le');
  const WINDOWS_1252 = { '–': '\x96', '“': '\x93', '”': '\x94', '€': '\x80' };

  test.each([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16 LE', utf16(text)],
    ['UTF-16 LE with a mark', utf16(`\ufeff${text}`)],
    ['UTF-16 BE', utf16(text).swap16()],
    ['UTF-16 BE with a mark', utf16(`\ufeff${text}`).swap16()],
    [
      'Windows-1252',
      Buffer.from(
        text.replace(/[–“”€]/g, (sign) => WINDOWS_1252[sign as '–']),
        'latin1',
      ),
    ],
  ])('%s', (_, bytes) => {
    expect(read(bytes)).toBe(text);
  });
});

test('UTF-16 with a mark may start with any character', () => {
  const bytes = Buffer.from('\ufeff名前,一覧', 'utf16le');
  expect([read(bytes), read(Buffer.from(bytes).swap16())]).toEqual(['名前,一覧', '名前,一覧']);
});

test('the encoding is judged on the whole file', () => {
  expect(read(Buffer.from(`${'a'.repeat(300_000)}\x96`, 'latin1')).at(-1)).toBe('–');
});

test.each([
  ['a stray zero byte', Buffer.from('kind: Service\0\n')],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0])],
])('a file with %s is refused', (_, bytes) => {
  expectRefusal(() => read(bytes), 'file-not-text', 'UTF-8');
});
