const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+\-@＝＋－＠])/g;

/** Spreadsheets in some locales split on semicolons, and ignore quotes that do not start a cell. */
export function withoutInnerFormulas(text: string): string {
  return text.replaceAll(FORMULA_AFTER_SEMICOLON, ";'");
}
