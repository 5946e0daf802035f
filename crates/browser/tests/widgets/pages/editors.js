import "prosemirror-view/style/prosemirror.css";
import "quill/dist/quill.snow.css";
import { registerRichText } from "@lexical/rich-text";
import { EditorView as CodeView, basicSetup } from "codemirror";
import { $getRoot, createEditor } from "lexical";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import Quill from "quill";
import { report, show } from "./report.js";

show("<div id=quill><p>Old <b>bold</b></p><p>words</p></div><div id=prosemirror></div><div id=codemirror></div>");

const quill = new Quill("#quill", { theme: "snow" });
quill.root.ariaLabel = "quill";
quill.on("text-change", () => {
  report("quill", quill.getText().slice(0, -1));
  report("formats", quill.getContents().ops[0].attributes ?? {});
});

const paragraphs = ["Old", "words"].map((text) => schema.node("paragraph", null, schema.text(text)));
const prose = new EditorView(document.getElementById("prosemirror"), {
  attributes: { "aria-label": "prosemirror" },
  state: EditorState.create({ doc: schema.node("doc", null, paragraphs), plugins: [keymap(baseKeymap)] }),
  dispatchTransaction(transaction) {
    prose.updateState(prose.state.apply(transaction));
    report("prosemirror", prose.state.doc.textBetween(0, prose.state.doc.content.size, "\n", "\n"));
  },
});

new CodeView({
  parent: document.getElementById("codemirror"),
  doc: "old\nwords",
  extensions: [
    basicSetup,
    CodeView.theme({ "&": { height: "160px" } }),
    CodeView.contentAttributes.of({ "aria-label": "codemirror" }),
    CodeView.updateListener.of(({ docChanged, state }) => docChanged && report("codemirror", state.doc.toString())),
  ],
});

show("<div id=lexical contenteditable role=textbox aria-label=lexical></div>");
const lexical = createEditor();
lexical.setRootElement(document.getElementById("lexical"));
registerRichText(lexical);
lexical.registerUpdateListener(({ editorState }) => {
  report(
    "lexical",
    editorState.read(() =>
      $getRoot()
        .getChildren()
        .map((block) => block.getTextContent())
        .join("\n"),
    ),
  );
});
