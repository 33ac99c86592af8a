import { printable } from '../../core/text';
import { InputProblem, Location } from '../model/subject';

/** As editors and terminals link it: "file:line". */
export function locationText({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function problemText({ location, cause, fix }: InputProblem): string {
  return printable(`${locationText(location)}: ${cause} ${fix}`);
}
