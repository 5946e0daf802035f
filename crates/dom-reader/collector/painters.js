// Where a document paints pictures and backgrounds. White text on a white page may yet lie over a photograph.

import { hasArea, intersection } from "./boxes.js";
import { blend, isAlike, parseColour } from "./colours.js";
import { isRootOrBody } from "./geometry.js";
import { SKIP, boxOf, flatContains, isFrameTag, styleOf, walk } from "./tree.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./colours.js").Colour} Colour */
/** @typedef {{ element: Element, box: Box, colour: Colour | null }} Painter A picture has no one colour. */

const PICTURE_TAGS = new Set(["img", "video", "canvas", "svg", "object", "embed", "iframe", "frame"]);
const ROW_HEIGHT = 256;
/** A painter that spans more rows is kept with those that may lie anywhere. */
const MAX_ROWS = 16;
/** Among more painters than this, a place counts as painted. */
const MAX_COMPARED = 500;
const EVERYWHERE = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };

export class Painters {
  /** @param {Document} page */
  constructor(page) {
    /** @type {Painter[]} */
    this.tall = [];
    /** @type {Map<number, Painter[]>} */
    this.rows = new Map();
    walk(page.documentElement, (node, tag) => {
      if (!tag) return;
      const element = /** @type {Element} */ (node);
      const { display, backgroundImage, backgroundColor } = styleOf(element);
      if (display === "none") return SKIP;
      const colour = PICTURE_TAGS.has(tag) || backgroundImage !== "none" ? null : parseColour(backgroundColor);
      if (colour?.[3] !== 0) this.add({ element, colour, box: isRootOrBody(element) ? EVERYWHERE : boxOf(element) });
      return isFrameTag(tag) || tag === "svg" ? SKIP : undefined;
    });
  }

  /** @param {Painter} painter */
  add(painter) {
    if (!hasArea(painter.box)) return;
    const [first, last] = [rowAtHeight(painter.box.y), rowAtHeight(painter.box.y + painter.box.height)];
    if (last - first > MAX_ROWS) return void this.tall.push(painter);
    for (let row = first; row <= last; row++) {
      if (!this.rows.get(row)?.push(painter)) this.rows.set(row, [painter]);
    }
  }

  /**
   * Whether something in front of `backdrop` paints in `box` what is not of the colour `background`.
   * @param {Colour} background
   * @param {Box} box
   * @param {Element | null} backdrop
   */
  paintOtherThan(background, box, backdrop) {
    const row = this.rows.get(rowAtHeight(box.y + box.height / 2)) ?? [];
    if (row.length + this.tall.length > MAX_COMPARED) return true;
    return [...row, ...this.tall].some(
      (painter) =>
        hasArea(intersection(painter.box, box)) &&
        !(painter.colour && isAlike(blend(painter.colour, background), background)) &&
        !(backdrop && painter.element !== backdrop && flatContains(painter.element, backdrop)),
    );
  }
}

/** @param {number} y */
function rowAtHeight(y) {
  return Math.floor(y / ROW_HEIGHT);
}

/** @param {CSSStyleDeclaration} style */
export function paintsBox({ backgroundImage, backgroundColor, borderBottomWidth, content }) {
  return (
    backgroundImage !== "none" ||
    backgroundColor !== "rgba(0, 0, 0, 0)" ||
    borderBottomWidth !== "0px" ||
    content.startsWith("url(")
  );
}

/** @param {Element} element */
export function paintsPseudoElement(element) {
  const styles = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
  return styles.some((style) => style.content !== "none" && paintsBox(style));
}
