import { createElement as h, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { FORM, asPhone, fruitsLike } from "./data.js";
import { report, show } from "./report.js";

function Order() {
  const [form, setForm] = useState(FORM);
  const [results, setResults] = useState([]);
  useEffect(() => Object.entries(form).forEach(([name, value]) => report(name, value)), [form]);
  useEffect(() => {
    const timer = setTimeout(() => setResults(fruitsLike(form.query)), 300);
    return () => clearTimeout(timer);
  }, [form.query]);

  const field = (label, name, { tag = "input", take = (value) => value, options = [], ...props } = {}) => {
    const property = props.type === "checkbox" ? "checked" : "value";
    const onChange = ({ target }) => setForm({ ...form, [name]: take(target[property]) });
    const children = options.map(([value, text]) => h("option", { value }, text));
    return h("p", null, h("label", null, label, h(tag, { ...props, [property]: form[name], onChange }, ...children)));
  };
  const onSubmit = (event) => {
    event.preventDefault();
    report("submitted", results);
  };
  return h(
    "main",
    null,
    field("Name", "name"),
    field("Phone", "phone", { take: asPhone }),
    field("Quantity", "quantity", { take: (value) => (/^\d*$/.test(value) ? value : form.quantity) }),
    field("Notes", "notes", { tag: "textarea" }),
    field("Gift", "gift", { type: "checkbox" }),
    field("Terms", "terms", { type: "checkbox", take: () => false }),
    field("Size", "size", {
      tag: "select",
      options: [
        ["s", "Small"],
        ["m", "Medium"],
        ["l", "Large"],
      ],
    }),
    field("Plan", "plan", {
      tag: "select",
      options: [
        ["free", "Free"],
        ["pro", "Pro"],
      ],
      take: () => "free",
    }),
    field("Day", "day", { type: "date" }),
    field("Volume", "volume", { type: "range", max: 10 }),
    h("form", { onSubmit }, field("Search", "query")),
    h("ul", null, ...results.map((fruit) => h("li", null, fruit))),
  );
}

show("<div id=app></div>");
createRoot(document.getElementById("app")).render(h(Order));
