import "codemirror5/lib/codemirror.css";
import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/mode/javascript/javascript.js";
import { LONG_PROGRAM } from "./data.js";
import { report, show } from "./report.js";

// The editor's own input has no name. The label is that of the field which it replaces.
show("<label for=source>Source</label><textarea id=source></textarea>");
const source = Object.assign(document.querySelector("textarea"), { value: LONG_PROGRAM });
const editor = CodeMirror.fromTextArea(source, { mode: "javascript", lineNumbers: true, autoCloseBrackets: true });
editor.on("changes", () => report("Source", editor.getValue()));
editor.on("cursorActivity", () => report("Source selection", editor.getSelection()));
report("Source", editor.getValue());
show("<p>Ready</p>");
