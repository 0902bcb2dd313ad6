import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

document.body.innerHTML = `
  <form>
    <sl-input name="boat" label="Boat"></sl-input>
    <sl-select name="hull" label="Hull">
      <sl-option value="wood">Wood</sl-option>
      <sl-option value="steel">Steel</sl-option>
    </sl-select>
    <sl-checkbox name="insured" indeterminate>Insured</sl-checkbox>
    <sl-switch name="power" checked>Shore power</sl-switch>
    <sl-button type="submit">Register</sl-button>
  </form>
  <sl-dialog label="Registered"><sl-button slot="footer">Print receipt</sl-button></sl-dialog>`;

const dialog = document.querySelector("sl-dialog");
dialog.querySelector("sl-button").addEventListener("click", () => report("printed"));
document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  report(new URLSearchParams(new FormData(event.target)));
  dialog.show();
});
