import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";
import { report, show } from "./report.js";

show(`
<sl-card><h2 slot="header">Account</h2><span slot="footer">Saved yesterday</span>Tell us about yourself.</sl-card>
<sl-input id="nickname" value="old" help-text="Shown to others"><span slot="label">Nickname</span></sl-input>
<sl-select id="team" label="Team" value="red">
  <sl-option value="red">Red team</sl-option>
  <sl-option value="blue">Blue team</sl-option>
  <sl-option value="gold" disabled>Gold team</sl-option>
</sl-select>
<sl-select id="days" label="Days" multiple value="mon">
  <sl-option value="mon">Monday</sl-option>
  <sl-option value="tue">Tuesday</sl-option>
  <sl-option value="wed">Wednesday</sl-option>
</sl-select>
<sl-switch id="alerts">Alerts</sl-switch>
<sl-checkbox id="news">Newsletter</sl-checkbox>
<sl-tab-group id="tab">
  <sl-tab slot="nav" panel="general">General</sl-tab>
  <sl-tab slot="nav" panel="billing">Billing</sl-tab>
  <sl-tab-panel name="general">Everyday settings</sl-tab-panel>
  <sl-tab-panel name="billing">Invoices go out monthly</sl-tab-panel>
</sl-tab-group>
<sl-details id="details" summary="Small print">No refunds on Sundays</sl-details>
<sl-button id="leave">Leave</sl-button>
<sl-dialog id="dialog" label="Really go?">
  Your drafts will be lost.
  <sl-button slot="footer" id="stay">Stay here</sl-button>
</sl-dialog>`);

const part = (id) => document.getElementById(id);
for (const id of ["nickname", "team", "days"]) part(id).addEventListener("sl-change", () => report(id, part(id).value));
for (const id of ["alerts", "news"]) part(id).addEventListener("sl-change", () => report(id, part(id).checked));
for (const id of ["details", "dialog"]) {
  for (const type of ["sl-show", "sl-hide"]) part(id).addEventListener(type, () => report(id, part(id).open));
}
part("tab").addEventListener("sl-tab-show", ({ detail }) => report("tab", detail.name));
part("leave").addEventListener("click", () => part("dialog").show());
part("stay").addEventListener("click", () => part("dialog").hide());
