import Sortable from "sortablejs";
import { report, show } from "./report.js";

for (const [name, forceFallback] of [
  ["native", false],
  ["fallback", true],
]) {
  const items = [..."ABCDE"].map((id) => `<li data-id=${id} style="padding:12px;border:1px solid">${name} ${id}</li>`);
  show(`<ul id=${name}>${items.join("")}</ul>`);
  const list = new Sortable(document.getElementById(name), {
    forceFallback,
    animation: 150,
    onEnd: () => report(name, list.toArray().join("")),
  });
}
