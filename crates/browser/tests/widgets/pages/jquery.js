// Plug-ins find jQuery on the window.
import jQuery from "jquery";

Object.assign(globalThis, { jQuery, $: jQuery });
