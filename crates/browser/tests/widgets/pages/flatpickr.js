import "flatpickr/dist/flatpickr.css";
import flatpickr from "flatpickr";
import { report, show } from "./report.js";

show(
  `<p><label>Arrival <input id=arrival></label></p><p style="margin-left:400px"><label>Departure <input id=departure></label></p>`,
);

const onChange = (dates, _, picker) =>
  report(
    picker.input.id,
    dates.map((date) => picker.formatDate(date, "Y-m-d")),
  );
flatpickr("#arrival", { defaultDate: "2027-03-10", disable: ["2027-04-20"], onChange });
flatpickr("#departure", { defaultDate: "2027-06-01", allowInput: true, onChange });
