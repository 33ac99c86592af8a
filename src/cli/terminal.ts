import { fstatSync, writeSync } from 'node:fs';
import { Style } from '../check/report/style';

export const EXIT = { passed: 0, failed: 1, unusable: 2 } as const;

/** All that a command touches of its process, apart from files. */
export interface Terminal extends Style {
  out(text: string): void;
  err(text: string): void;
  exit(status: number): void;
}

/** Whether some output still waits in a stream. */
let isStreaming = false;

/** Ends the process without Node's orderly teardown, unless that would cut the output short. */
export function endProcess(): void {
  if (!isStreaming) process.exit();
}

export function processTerminal(): Terminal {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
  return {
    color: !NO_COLOR && (isForced || (TERM !== 'dumb' && isDevice(1))),
    out: writerTo(1, () => process.stdout),
    err: writerTo(2, () => process.stderr),
    exit: (status) => {
      process.exitCode = status;
    },
  };
}

/** A terminal, or a device that shows nothing. Asking `process.stdout` would load Node's network modules. */
function isDevice(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice();
}

/** Writes directly where it can, since Node takes longer to set up a stream than a small check takes to run. */
function writerTo(descriptor: number, streamOf: () => NodeJS.WriteStream): (text: string) => void {
  let stream: NodeJS.WriteStream | undefined;
  // A reader that has had enough, such as `head`, changes no verdict.
  const unlessClosed = (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  };
  // A Windows console takes UTF-8 only through a stream.
  const needsStream = () => stream !== undefined || (process.platform === 'win32' && isDevice(descriptor));
  return (text) => {
    let bytes = Buffer.from(text);
    try {
      while (bytes.length > 0 && !needsStream()) bytes = bytes.subarray(writeSync(descriptor, bytes));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return unlessClosed(error as Error);
    }
    if (bytes.length === 0) return;
    isStreaming = true;
    (stream ??= streamOf().on('error', unlessClosed)).write(bytes);
  };
}
