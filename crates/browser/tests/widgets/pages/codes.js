import { OTPInput } from "input-otp";
import { createElement as h, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import SplitInput from "react-otp-input";
import { report, show } from "./report.js";

function useCode(name) {
  const [value, onChange] = useState("");
  useEffect(() => report(name, value), [name, value]);
  return { value, onChange };
}

/** An input for each digit, which passes the focus on. They are called "{name} 1" to "{name} 6". */
function Split({ name, autoComplete }) {
  const renderInput = (props, index) => h("input", { ...props, autoComplete, "aria-label": `${name} ${index + 1}` });
  return h(SplitInput, { ...useCode(name), numInputs: 6, renderInput });
}

/** One transparent input over six drawn boxes. */
function Slotted({ name, autoComplete }) {
  const render = ({ slots }) => slots.map(({ char }, key) => h("div", { key, className: "slot" }, char));
  return h(OTPInput, { ...useCode(name), autoComplete, "aria-label": name, maxLength: 6, render });
}

show(`<style>
  main > div { display: flex; width: max-content; margin: 20px }
  .slot { width: 30px; height: 30px; border: 1px solid }
</style><div id=app></div>`);
createRoot(document.getElementById("app")).render(
  h(
    "main",
    null,
    h(Split, { name: "Ticket", autoComplete: "off" }),
    h(Slotted, { name: "Voucher", autoComplete: "off" }),
    h(Split, { name: "Sign-in", autoComplete: "one-time-code" }),
    h(Slotted, { name: "Confirmation", autoComplete: "one-time-code" }),
    h("p", null, "Ready"),
  ),
);
