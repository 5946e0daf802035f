// Puts runs of text that an editor has placed on the screen back into lines.

/** @typedef {{ text: string, x: number, y: number, height: number }} Run */

/**
 * Joins runs from top to bottom and from left to right. Numbers that stand to the left of all other text are
 * a gutter's, and are left out.
 * @param {Run[]} runs
 */
export function joinLines(runs) {
  const isNumber = (/** @type {Run} */ run) => /^\s*\d+\s*$/.test(run.text);
  const words = runs.filter((run) => !isNumber(run));
  const margin = Math.min(...words.map((run) => run.x));
  const content = runs.filter((run) => !isNumber(run) || run.x >= margin - 1).sort((a, b) => a.y - b.y);
  /** @type {Run[][]} */
  const lines = [];
  for (const run of content) {
    const line = lines.at(-1);
    if (line && run.y < line[0].y + line[0].height / 2) line.push(run);
    else lines.push([run]);
  }
  const textOfLine = (/** @type {Run[]} */ line) => line.sort((a, b) => a.x - b.x).map((run) => run.text);
  return lines.map((line) => textOfLine(line).join("").replaceAll("\u00a0", " ")).join("\n");
}
