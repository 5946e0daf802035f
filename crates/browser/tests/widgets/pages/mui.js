import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DateField } from "@mui/x-date-pickers/DateField";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import { report, show } from "./report.js";

const date = h(DateField, {
  label: "Arrival",
  onChange: (value) => report("Arrival", value?.format("YYYY-MM-DD") ?? ""),
});

show("<div id=app style='margin: 20px'></div>");
createRoot(document.getElementById("app")).render(h(LocalizationProvider, { dateAdapter: AdapterDayjs }, date));
