import "@xterm/xterm/css/xterm.css";
import { Terminal } from "@xterm/xterm";
import { report, show } from "./report.js";

show("<div id=terminal></div>");
const terminal = new Terminal();
terminal.open(document.getElementById("terminal"));
terminal.write("Ready\r\n$ ");

// A shell that keeps its commands and runs none. Other control characters stay in the line, where a test sees them.
const commands = [];
let line = "";
terminal.onData((data) => {
  for (const character of data) {
    if (character === "\r") {
      commands.push(line);
      line = "";
      terminal.write(`\r\nran command ${commands.length}\r\n$ `);
    } else {
      line += character;
      terminal.write(character);
    }
  }
  report("shell", { commands, line });
});
