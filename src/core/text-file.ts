import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { decode } from 'iconv-lite';
import { PerimeterError } from './errors';

const MEBIBYTE = 1024 * 1024;
const RETRY_MILLISECONDS = 5;

/** Shared by all reads, since a folder can hold thousands of small files. */
const readBuffer = Buffer.allocUnsafe(64 * 1024);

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

  const text = decode(bytes, encodingOf(bytes));
  if (text.includes('\0')) {
    throw new PerimeterError('file-not-text', {
      where,
      problem: 'The file is not text; it may be a workbook or an archive.',
      fix: 'Save it as text in UTF-8.',
    });
  }
  return withUnixLineEnds(text);
}

/** Undefined past the limit. The bytes are counted as they come, since a pipe has no size. */
function readAtMost(file: string | number, maxBytes: number): Buffer | undefined {
  const descriptor = typeof file === 'number' ? file : openSync(file, 'r');
  try {
    const chunks: Buffer[] = [];
    let total = 0;
    while (total <= maxBytes) {
      const count = readWhenReady(descriptor);
      if (count === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(readBuffer.subarray(0, count)));
      total += count;
    }
    return undefined;
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

/** A pipe or terminal that another process has made non-blocking answers EAGAIN until there is more to read. */
function readWhenReady(descriptor: number): number {
  for (;;) {
    try {
      return readSync(descriptor, readBuffer);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // On Windows, the end of a pipe is an error.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
}

/** Statistical detectors misread files of a few lines. The decoder works out the byte order, and drops the mark. */
function encodingOf(bytes: Buffer): string {
  // UTF-16 starts with a byte order mark, which holds 0xff, or with an ASCII character, which holds a zero.
  if (bytes.subarray(0, 2).some((byte) => byte === 0xff || byte === 0)) return 'utf-16';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** A file that was converted twice ends its lines in CR CR LF, which is one line end. Each CR on its own is one too. */
function withUnixLineEnds(text: string): string {
  return text.replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}
