import { javascript } from "@codemirror/lang-javascript";
import { EditorView, basicSetup } from "codemirror";
import { LONG_PROGRAM } from "./data.js";
import { report, show } from "./report.js";

const view = new EditorView({
  parent: document.body,
  doc: LONG_PROGRAM,
  extensions: [
    // Between them, these two indent new lines, close brackets and offer completions.
    basicSetup,
    javascript(),
    EditorView.theme({ "&": { height: "300px" } }),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (docChanged) report("Source", state.doc.toString());
      if (selectionSet) report("Source selection", state.sliceDoc(state.selection.main.from, state.selection.main.to));
    }),
  ],
});
report("Source", view.state.doc.toString());
show("<p>Ready</p>");
