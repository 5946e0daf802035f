import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";
import { report, show } from "./report.js";

function opener({ data }) {
  const button = Object.assign(document.createElement("button"), { textContent: "Open" });
  button.addEventListener("click", () => report("opened", data.order));
  return button;
}

show("<div id=grid style=height:500px></div>");
ModuleRegistry.registerModules([AllCommunityModule]);
createGrid(document.getElementById("grid"), {
  rowData: Array.from({ length: 1000 }, (_, index) => ({ order: `Order ${index + 1}`, note: "none" })),
  columnDefs: [
    { field: "order" },
    { field: "note", editable: true },
    { headerName: "Action", cellRenderer: opener },
    ...Array.from({ length: 20 }, (_, index) => ({ headerName: `Week ${index + 1}` })),
  ],
  rowSelection: { mode: "singleRow", enableClickSelection: true },
  onSelectionChanged: ({ api }) =>
    report(
      "selected",
      api.getSelectedRows().map((row) => row.order),
    ),
  onCellValueChanged: ({ data }) => report("edited", data),
});
