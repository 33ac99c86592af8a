import { readTextFile } from '../../src/core/text-file';
import { scratchFile } from '../support/scratch';

const read = (content: string) => readTextFile(scratchFile('file.txt', content), 1);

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
