import "chosen-js/chosen.css";
import "@selectize/selectize/dist/css/selectize.css";
import "fomantic-ui-css/components/dropdown.css";
import "fomantic-ui-css/components/label.css";
import "fomantic-ui-css/components/transition.css";
import "slim-select/styles";
import "./jquery.js";
import "chosen-js/chosen.jquery.js";
import "@selectize/selectize";
import "fomantic-ui-css/components/dropdown.js";
import "fomantic-ui-css/components/transition.js";
import SlimSelect from "slim-select";
import { STATES } from "./data.js";
import { report, show } from "./report.js";

const { $ } = globalThis;
const widgets = {
  Chosen: (select) => $(select).chosen(),
  Selectize: (select) => $(select).selectize(),
  Fomantic: (select) => $(select).addClass("search").dropdown(),
  Slim: (select) => new SlimSelect({ select }),
};
const options = STATES.map((state) => `<option>${state}</option>`).join("");

// The icon font is not loaded.
show("<style>.delete.icon::before{content:'x'}</style>");
for (const [name, make] of Object.entries(widgets)) {
  for (const kind of ["one", "many"]) {
    const [id, multiple] = [`${name}-${kind}`, kind === "many" ? "multiple" : ""];
    show(`<div style="margin:12px;width:500px"><label for=${id}>${name} ${kind}</label>
      <div><select id=${id} ${multiple} style="width:400px">${options}</select></div></div>`);
    const select = document.getElementById(id);
    make(select);
    $(select).on("change", () => report(`${name} ${kind}`, [$(select).val()].flat().sort()));
  }
}
