// What would be lost if the page were closed.

import { calls } from "../../dom-reader/collector/calls.js";
import { allRoots } from "../../dom-reader/collector/tree.js";

calls.hasUnsentInput = () =>
  allRoots().some((root) => /** @type {any} */ (root).defaultView?.[Symbol.for("hasUnsentInput")]?.() === true);
