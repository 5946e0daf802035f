import * as Dialog from "@radix-ui/react-dialog";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import { FRUITS } from "./data.js";
import { report, show } from "./report.js";

function picker(name) {
  const item = (value) => h(Select.Item, { value, disabled: value === "Mango" }, h(Select.ItemText, null, value));
  return h(
    Select.Root,
    { onValueChange: (value) => report(name, value) },
    h(Select.Trigger, { "aria-label": name }, h(Select.Value, { placeholder: "Choose" })),
    h(Select.Portal, null, h(Select.Content, { className: "sheet" }, h(Select.Viewport, null, ...FRUITS.map(item)))),
  );
}

const slider = h(
  Slider.Root,
  { className: "slider", defaultValue: [20], step: 5, onValueChange: ([value]) => report("Ripeness", value) },
  h(Slider.Thumb, { "aria-label": "Ripeness" }),
);
const dialog = h(
  Dialog.Root,
  { onOpenChange: (open) => report("open", open) },
  h(Dialog.Trigger, null, "Add dessert"),
  h(
    Dialog.Portal,
    null,
    h(Dialog.Content, { className: "sheet dialog" }, h(Dialog.Title, null, "Extras"), picker("Topping")),
  ),
);

show(`<style>
  .sheet { background: white; border: 1px solid }
  .dialog { position: fixed; inset: 100px }
  .slider { position: relative; display: block; width: 300px; height: 20px }
  [role=slider] { display: block; width: 20px; height: 20px; background: gray }
</style><div id=app></div>`);
createRoot(document.getElementById("app")).render(h("form", null, picker("Fruit"), slider, dialog));
