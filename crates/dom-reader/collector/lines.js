// Puts runs of text that an editor has placed on the screen back into lines.

/** @typedef {{ text: string, x: number, y: number, height: number }} Run */

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/**
 * Joins runs from top to bottom, and along each line. Numbers that stand to the left of all other text are
 * a gutter's, and are left out.
 * @param {Run[]} runs
 */
export function joinLines(runs) {
  const isNumber = (/** @type {Run} */ run) => /^\s*\d+\s*$/.test(run.text);
  const words = runs.filter((run) => !isNumber(run));
  const margin = words.length ? Math.min(...words.map((run) => run.x)) : marginAmongNumbers(runs);
  const content = runs.filter((run) => !isNumber(run) || run.x >= margin - 1).sort((a, b) => a.y - b.y);
  /** @type {Run[][]} */
  const lines = [];
  for (const run of content) {
    const line = lines.at(-1);
    if (line && run.y < line[0].y + line[0].height / 2) line.push(run);
    else lines.push([run]);
  }
  // Where letters run from right to left, only the markup has the order in which they were written.
  const inWrittenOrder = (/** @type {Run[]} */ line) =>
    line.sort(
      line.some((run) => RIGHT_TO_LEFT.test(run.text))
        ? (a, b) => runs.indexOf(a) - runs.indexOf(b)
        : (a, b) => a.x - b.x,
    );
  const textOfLine = (/** @type {Run[]} */ line) => inWrittenOrder(line).map((run) => run.text);
  return lines.map((line) => textOfLine(line).join("").replaceAll("\u00a0", " ")).join("\n");
}

/**
 * Where the text begins if it is all numbers: past the first of each line if those count up, as a gutter's do.
 * @param {Run[]} runs
 */
function marginAmongNumbers(runs) {
  const lines = [...Map.groupBy(runs, (run) => Math.round(run.y / run.height)).values()];
  const sorted = lines.map((line) => line.toSorted((a, b) => a.x - b.x)).sort(([a], [b]) => a.y - b.y);
  const isGutter = sorted.every(([first], index) => Number(first.text) === Number(sorted[0][0].text) + index);
  const rest = sorted.flatMap((line) => line.slice(1).map((run) => run.x));
  const isEmptyFile = sorted.length > 0 && Number(sorted[0][0].text) === 1;
  return isGutter && (rest.length || isEmptyFile) ? Math.min(...rest) : -Infinity;
}
