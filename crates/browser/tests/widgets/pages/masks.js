import IMask from "imask";
import { report, show } from "./report.js";

const masks = {
  Phone: { mask: "+{1} (000) 000-0000", lazy: false },
  Amount: { mask: Number, thousandsSeparator: ",", radix: ".", padFractionalZeros: true },
  Born: { mask: "00/00/0000", lazy: false },
};
for (const [name, options] of Object.entries(masks)) {
  show(`<p><label>${name} <input id=${name}></label></p>`);
  const mask = IMask(document.getElementById(name), options);
  mask.on("accept", () => report(name, mask.unmaskedValue));
}
