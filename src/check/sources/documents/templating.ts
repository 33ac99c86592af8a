// Whether a text is meant for a template engine, which makes YAML or JSON of it.

/** How a directive of Go's templates, Jinja, Mustache, ERB, Terraform, FreeMarker or a shell starts. */
const OPENING = String.raw`(\{\{|\{%|\{#|<%|%\{|\$[{(A-Za-z_]|\[\[ |<#|@\w+@|%\w+%)`;
const DIRECTIVE = new RegExp(OPENING);

/** One that starts a line, or a value that no quotes protect. A shell's variable is valid YAML there, so it does not count. */
const BARE_DIRECTIVE = /(^|: |- )[ \t]{0,200}(\{\{|\{%|<%|%\{)/m;

/** @param faultLine where the parser gave up, if it did */
export function isTemplated(text: string, faultLine?: number): boolean {
  if (BARE_DIRECTIVE.test(text)) return true;
  return faultLine !== undefined && DIRECTIVE.test(text.split('\n', faultLine).at(-1)!);
}

/** ytt's directives are comments, so its templates parse, but lack the values that it fills in. */
export function isYtt(text: string): boolean {
  return /#@ (load\(|data\.values|if |for |def )|#@overlay\//.test(text);
}
