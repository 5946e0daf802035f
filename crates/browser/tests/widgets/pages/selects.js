import "tom-select/dist/css/tom-select.css";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";
import TomSelect from "tom-select";
import { FRUITS, fruitsLike } from "./data.js";
import { report, show } from "./report.js";

const asOption = (fruit) => ({ label: fruit, value: fruit.toLowerCase(), isDisabled: fruit === "Mango" });
const props = (name) => ({
  "aria-label": name,
  options: FRUITS.map(asOption),
  onChange: (chosen) =>
    report(
      name,
      [chosen].flat().map((option) => option.value),
    ),
});
const loadOptions = (query, done) => void setTimeout(() => done(fruitsLike(query).map(asOption)), 200);
const towns = Array.from({ length: 300 }, (_, number) => `<option value=t${number}>Town ${number}</option>`).join("");

show(`<div id=app></div>
<label for=town>Town</label><select id=town>${towns}</select>
<label for=stops>Stops</label><select id=stops multiple>${towns}</select>`);

createRoot(document.getElementById("app")).render(
  h(
    "div",
    null,
    h(Select, props("Fruit")),
    h(Select, { ...props("Basket"), isMulti: true }),
    h(Select, { ...props("Fixed"), isSearchable: false, menuPortalTarget: document.body }),
    h(AsyncSelect, { ...props("Remote"), loadOptions }),
  ),
);
new TomSelect("#town", { onChange: (value) => report("Town", value) });
new TomSelect("#stops", { onChange: (values) => report("Stops", values) });
