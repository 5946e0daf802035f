import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/dropOrPasteInto/register.js";
import { editor, languages } from "monaco-editor/editor/editor.api.js";
import { conf } from "monaco-editor/languages/definitions/javascript/javascript.js";
import { LONG_PROGRAM } from "./data.js";
import { report, show } from "./report.js";

languages.register({ id: "javascript" });
languages.setLanguageConfiguration("javascript", conf);

// Classic takes its input through a hidden textarea, and Modern through an EditContext.
for (const [name, editContext] of [
  ["Classic", false],
  ["Modern", true],
]) {
  show(`<div id=${name} style="height: 300px; margin-bottom: 20px"></div>`);
  const view = editor.create(document.getElementById(name), {
    ariaLabel: name,
    autoClosingBrackets: "always",
    autoIndent: "full",
    editContext,
    language: "javascript",
    value: LONG_PROGRAM,
  });
  view.onDidChangeModelContent(() => report(name, view.getValue()));
  view.onDidChangeCursorSelection(({ selection }) => {
    report(`${name} selection`, view.getModel().getValueInRange(selection));
  });
  report(name, view.getValue());
}
show("<p>Ready</p>");
