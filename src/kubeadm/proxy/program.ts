import { ProxySettings } from './settings';

/** What differs between the engines. */
export interface Program {
  readonly image: string;
  readonly configPath: string;
  /** Arguments that keep it in the foreground. */
  readonly args: readonly string[];
  configText(settings: ProxySettings): string;
}
