import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTES, run } from './support';
import { scratchFolder } from '../../support/scratch';
import { ROOT } from '../../support/tools';

test(
  "jsii-rosetta compiles the README's snippets and translates them",
  () => {
    const tablet = join(scratchFolder(), 'tablet.json');
    run(ROOT, 'npx', 'jsii-rosetta', 'extract', '--strict', '--compile', '--output', tablet, '.');
    const translations = Object.values<any>(JSON.parse(readFileSync(tablet, 'utf8')).snippets).map(
      (snippet) => snippet.translations,
    );
    for (const [language, call] of Object.entries({
      python: 'Access.internet_from(',
      java: 'Access.internetFrom(',
      go: 'Access_InternetFrom(',
      csharp: 'Access.InternetFrom(',
    })) {
      expect(translations.map((each) => each[language].source).join('\n')).toContain(call);
    }
  },
  5 * MINUTES,
);
