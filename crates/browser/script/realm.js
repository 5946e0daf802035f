// The entry of the bundle that runs in our world: the collector, and each script that adds to its `calls`.

import "./activity.js";
import "./transient-text.js";
import "./blanks.js";
import "./choices.js";
import "./choosers.js";
import "./drop.js";
import "./editing.js";
import "./fields.js";
import "./guard.js";
import "./hit-test.js";
import "./matches.js";
import "./options.js";
import "./page-state.js";
import "./passwords.js";
import "./pdf.js";
import "./picked.js";
import "./picker.js";
import "./places.js";
import "./popups.js";
import "./recording.js";
import "./scroll.js";
import "./successors.js";
import "./wheel.js";

export { start } from "../../dom-reader/collector/main.js";
