import "draft-js/dist/Draft.css";
import "./global.js";
import { ContentState, Editor, EditorState } from "draft-js";
import { createElement as h, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { report, show } from "./report.js";

function Post() {
  const [editorState, onChange] = useState(() =>
    EditorState.createWithContent(ContentState.createFromText("First block\nSecond block\nThird block")),
  );
  const content = editorState.getCurrentContent();
  useEffect(() => {
    report("Post", content.getPlainText());
    report("blocks", content.getBlockMap().size);
  }, [content]);
  return h(Editor, { ariaLabel: "Post", editorState, onChange });
}

show("<div id=app></div>");
createRoot(document.getElementById("app")).render(h(Post));
