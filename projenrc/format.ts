import { awscdk, javascript } from 'projen';

export const PRETTIER_OPTIONS: javascript.PrettierOptions = {
  settings: { printWidth: 120, singleQuote: true },
};

const CODE = '"**/*.{ts,js}" .projenrc.ts';

/** Prettier formats all TypeScript and JavaScript that is not generated. */
export function configureFormatter(project: awscdk.AwsCdkConstructLibrary): void {
  project.prettier?.addIgnorePattern('*.generated.ts');
  project.addTask('format', { description: 'Format the code', exec: `prettier --log-level warn --write ${CODE}` });
  project.addTask('format:check', {
    description: 'Fail if any code is not formatted',
    exec: `prettier --check ${CODE}`,
  });
}
