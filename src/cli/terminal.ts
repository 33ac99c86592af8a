import { Style } from '../check/report/style';
import { withoutLogCommands } from '../core/text';

export const EXIT = { passed: 0, failed: 1, unusable: 2 } as const;

/** All that a command touches of its process, apart from files. */
export interface Terminal extends Style {
  out(text: string): void;
  err(text: string): void;
  exit(status: number): void;
}

export function processTerminal(): Terminal {
  return {
    color: wantsColor(),
    out: writerTo(process.stdout),
    err: writerTo(process.stderr),
    exit: (status) => {
      // process.exit() would cut off output that is still on its way through a pipe.
      process.exitCode = status;
    },
  };
}

/** Names that are harmless apart may join into a command, so whole lines are looked at last of all. */
export function safeForLogs(terminal: Terminal): Terminal {
  return {
    ...terminal,
    out: (text) => terminal.out(withoutLogCommands(text)),
    err: (text) => terminal.err(withoutLogCommands(text)),
  };
}

function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR && FORCE_COLOR !== '0') return true;
  return TERM !== 'dumb' && Boolean(process.stdout.isTTY);
}

function writerTo(stream: NodeJS.WriteStream): (text: string) => void {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that stops early, such as `head`, must not change the exit status.
    if (error.code === 'EPIPE') return;
    // Status 1 would say that the report is complete and has findings.
    process.exitCode = EXIT.unusable;
    if (stream !== process.stderr) process.stderr.write(`kube-perimeter cannot write its report: ${error.message}\n`);
  });
  return (text) => stream.write(text);
}
