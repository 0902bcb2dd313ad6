/**
 * Runs in every page of a local task, and reports what really happens there: each click on a button or link as
 * `click TEXT`, and each edit as `set NAME=VALUE`. The nearest id follows as ` #ID`, to tell look-alikes apart.
 */
(() => {
  const acknowledgement = document.createElement("p");
  let clicks = 0;

  /** @param {Element} element */
  function place(element) {
    const id = element.closest("[id]")?.id;
    return id ? ` #${id}` : "";
  }

  /** @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field */
  function valueOf(field) {
    if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, (option) => option.text).join();
    if (field instanceof HTMLTextAreaElement) return field.value;
    if (field.files) return Array.from(field.files, (file) => `${file.name}:${file.size}`).join();
    return field.type === "checkbox" ? field.checked : field.value;
  }

  /** @param {Event} event */
  function noteClick(event) {
    const control = event.composedPath().find((node) => node instanceof Element && node.matches("button, a"));
    if (!(control instanceof Element)) return;
    if (control.matches("[href^='#']")) event.preventDefault();
    report(`click ${control.ariaLabel ?? control.textContent.trim()}${place(control)}`);
    // A planner needs some answer to know that its click arrived.
    acknowledgement.textContent = `Request ${++clicks} received.`;
    document.body.append(acknowledgement);
  }

  /** @param {Event} event */
  function noteEdit(event) {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement) {
      report(`set ${field.name || field.ariaLabel}${place(field)}=${valueOf(field)}`);
    }
  }

  addEventListener("click", noteClick, true);
  addEventListener("input", noteEdit, true);
  addEventListener("submit", (event) => event.preventDefault());
})();
