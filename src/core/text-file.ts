import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { PerimeterError } from './errors';

const MEBIBYTE = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'Permission to read the file was denied.',
};

/**
 * Reads a file or descriptor as people save it: UTF-8, UTF-16 or Windows-1252, with or without a byte order mark.
 * Every line of the result ends in `\n`.
 */
export function readTextFile(file: string | number, maxMebibytes: number, where = String(file)): string {
  let bytes: Buffer | undefined;
  try {
    bytes = readAtMost(file, maxMebibytes * MEBIBYTE);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new PerimeterError('file-unreadable', {
      where,
      problem: READ_FAILURES[code] ?? `The file cannot be read (${message}).`,
      fix: `Check the path; a relative one starts at ${process.cwd()}.`,
    });
  }
  if (!bytes) {
    throw new PerimeterError('file-too-large', {
      where,
      problem: `The file is larger than the limit of ${maxMebibytes} MiB.`,
      fix: 'Check that it is the right file, or split it.',
    });
  }

  const text = decode(bytes);
  if (text.includes('\0')) {
    throw new PerimeterError('file-not-text', {
      where,
      problem: 'The file is not text; it may be a workbook or an archive.',
      fix: 'Save it as text in UTF-8.',
    });
  }
  return text.includes('\r')
    ? text.replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)))
    : text;
}

/** Undefined past the limit. The bytes are counted as they come, since a pipe has no size. */
function readAtMost(file: string | number, maxBytes: number): Buffer | undefined {
  const descriptor = typeof file === 'number' ? file : openSync(file, 'r');
  try {
    const chunks: Buffer[] = [];
    for (let total = 0; total <= maxBytes;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const count = readSync(descriptor, chunk);
      if (count === 0) return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, count));
      total += count;
    }
    return undefined;
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

function decode(bytes: Buffer): string {
  const utf16 = utf16ByteOrder(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  if (isUtf8(bytes)) return bytes.toString('utf8').replace(/^\ufeff/, '');
  // What Excel and older Notepad call "ANSI".
  return new TextDecoder('windows-1252').decode(bytes);
}

/** Without a byte order mark, the zero half of a first ASCII character gives UTF-16 away. */
function utf16ByteOrder([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return undefined;
}
