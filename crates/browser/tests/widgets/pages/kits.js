import "./global.js";
import "vuetify/styles";
import { Field, Label, Listbox, ListboxButton, ListboxOption, ListboxOptions } from "@headlessui/react";
import { NSelect } from "naive-ui";
import { createElement as e, useState } from "react";
import { createRoot } from "react-dom/client";
import { createApp, h, ref } from "vue";
import { createVuetify } from "vuetify";
import { VApp, VAutocomplete, VSelect } from "vuetify/components";
import { STATES } from "./data.js";
import { report, show } from "./report.js";

const kinds = ["one", "many"];
const tell = (name, value) => report(name, [value].flat().sort());

function vueField(name, kind, draw) {
  const value = ref(kind === "many" ? [] : null);
  const set = (chosen) => tell(`${name} ${kind}`, (value.value = chosen));
  return () => draw(`${name} ${kind}`, kind === "many", value.value, set);
}

const options = STATES.map((state) => ({ label: state, value: state }));
const naive = (label, multiple, value, onUpdateValue) =>
  h("div", [h("div", label), h(NSelect, { options, multiple, value, onUpdateValue })]);
const vuetify = (label, multiple, modelValue, set) =>
  h(multiple ? VSelect : VAutocomplete, { label, multiple, modelValue, items: STATES, "onUpdate:modelValue": set });
const fields = kinds.flatMap((kind) => [vueField("Naive", kind, naive), vueField("Vuetify", kind, vuetify)]);

function Headless({ kind }) {
  const [value, setValue] = useState(kind === "many" ? [] : "");
  const onChange = (chosen) => {
    setValue(chosen);
    tell(`Headless ${kind}`, chosen);
  };
  const items = STATES.map((state) => e(ListboxOption, { key: state, value: state }, state));
  return e(
    Field,
    null,
    e(Label, null, `Headless ${kind}`),
    e(
      Listbox,
      { value, onChange, multiple: kind === "many" },
      e(ListboxButton, null, [value].flat().join(", ") || "Choose"),
      e(ListboxOptions, { anchor: "bottom", style: { background: "white" } }, items),
    ),
  );
}

show("<div id=react></div><div id=vue style=width:500px></div>");
createRoot(document.getElementById("react")).render(kinds.map((kind) => e(Headless, { key: kind, kind })));
createApp({ render: () => h(VApp, () => fields.map((field) => field())) })
  .use(createVuetify())
  .mount("#vue");
