// Builds a page from a seed, and changes it at random in every way that a snapshot can show.
let state = Number(location.hash.slice(1));
const below = (count) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % count;
const pick = (list) => list[below(list.length)];
const some = (css = "*") => pick([...document.querySelectorAll(`main :is(${css})`)]) ?? document.createElement(/^\w+/.exec(css)?.[0] ?? "div");

const CLASSES = ["a", "b", "c", "d", "e:f", "rare"];
const word = () => pick(["rope", "tide 7", "12", "5 knots", " ", "hull and deck ".repeat(4), ""]);
const name = () => `n${below(25)}`;
const declaration = () =>
  pick([
    "display: none", "display: block", "display: inline", "display: contents", "display: var(--shown, revert)", "--shown: none",
    "visibility: hidden", "visibility: visible", "cursor: pointer", "cursor: grab", "overflow: auto; height: 30px",
    "overflow: hidden; max-height: var(--room, 0)", "--room: 50px", "height: 0", "padding: 20px", "position: absolute", "position: fixed", "position: relative",
    "position: absolute; z-index: 2", "border: 1px solid", "opacity: 0",
    "text-decoration: line-through", "vertical-align: super", "container-type: inline-size", "width: 90px", "width: 700px",
    "-webkit-text-security: disc", "content-visibility: hidden",
  ]);
const simple = () => pick([...CLASSES.map((it) => `.${CSS.escape(it)}`), "li", "span", "[data-state=on]", "#n3"]);
const selector = () =>
  pick([
    () => `${simple()} ${simple()}`,
    () => `${simple()} + ${simple()}`,
    () => `${simple()} ~ ${simple()} > *`,
    () => `${simple()}:has(> ${simple()}, :checked)`,
    () => `${simple()}:${pick(["first-child", "last-child", "nth-child(3n)", "empty", "focus-within", "not(:hover)"])}`,
    () => `:is(input:checked, :placeholder-shown, :invalid, :focus) + ${simple()}`,
    () => `${simple()}:hover ${simple()}`,
    () => `${simple()}:not(${simple()} + *) > ${simple()}`,
  ])();
const rule = () =>
  pick([
    () => `${selector()} { ${declaration()} }`,
    () => `${selector()}, ${selector()} { ${declaration()} }`,
    () => `${selector()}::before { content: "mark" attr(data-state) }`,
    () => `${selector()}::after { content: ""; position: absolute; inset: 50% 0 auto }`,
    () => `${simple()} { & + ${simple()} { ${declaration()} } }`,
    () => `@container (width < 300px) { ${simple()} > span { ${declaration()} } }`,
    () => `@media (width > 1px) { @layer base { ${selector()} { ${declaration()} } } }`,
  ])();

const leaf = () =>
  pick([
    () => word(),
    () => `<span>${word()}</span>`,
    () => `<a href="/${name()}">${word()}<b>${word()}</b></a>`,
    () => `<input id=${name()} type=${pick(["text", "checkbox", "radio name=r", "number max=9", "password", "file"])} ${pick(["", "required", "hidden", "placeholder=x", `form=${name()}`])}>`,
    () => `<label for=${name()}>${word()}</label>`,
    () => `<button ${pick(["", `aria-labelledby=${name()}`, `aria-owns=${name()}`])}>${word()}</button>`,
    () => `<select><option>${word()}<optgroup label=g><option>one<option>two</optgroup></select>`,
    () => `<textarea>${word()}</textarea>`,
    () => `<svg width=9 height=9><title>${word()}</title></svg>`,
    () => `<x-toggle>${word()}</x-toggle>`,
    () => `<summary>${word()}</summary>`,
  ])();
const markup = (depth) => {
  if (depth === 0) return leaf();
  const tag = pick(["div", "div", "section", "span", "li", "li", "details open", "fieldset", "form", "h2", depth > 1 ? "div" : pick(["dialog", "div popover", "div contenteditable", "label"])]);
  const children = Array.from({ length: 2 + below(3) }, () => markup(below(4) ? depth - 1 : 0));
  return `<${tag} class="${pick(CLASSES.slice(0, -1))}" id=${name()}>${children.join(pick(["", " "]))}</${tag.split(" ")[0]}>`;
};

customElements.define(
  "x-toggle",
  class extends HTMLElement {
    internals = Object.assign(this.attachInternals(), { role: "switch" });
  },
);
const sheet = () => document.styleSheets[0];
const styleRule = () => pick([...sheet().cssRules].filter((it) => it instanceof CSSStyleRule));
const animations = [];

const TO_THE_DOM = [
  () => some().insertAdjacentHTML(pick(["beforebegin", "afterbegin", "beforeend"]), markup(below(3))),
  () => some().remove(),
  () => some("div,li,span").append(some()),
  () => some().append(word()),
  () => (some("span,b,option,title,label").firstChild.data = word()),
  () => some().classList.toggle(pick(CLASSES)),
  () => (some().style.cssText = declaration()),
  () => some().toggleAttribute(pick(["hidden", "inert", "aria-haspopup"])),
  () => some("details,fieldset").toggleAttribute(pick(["open", "disabled"])),
  () => some().setAttribute(...pick([["id", name()], ["data-state", pick(["on", "off"])], ["role", "dialog"], ["aria-hidden", "true"]])),
  () => some("form").setAttribute("action", `/${name()}`),
  () => (some("div,span").attachShadow({ mode: pick(["open", "closed"]) }).innerHTML = `${markup(1)}<slot></slot>`),
];
const WITH_NO_MUTATION = [
  () => (some("input,textarea").value = word()),
  () => (some("input")[pick(["checked", "indeterminate"])] = below(3) > 0),
  () => some("input").setCustomValidity(word()),
  () => (some("select").selectedIndex = below(3)),
  () => some("input,button,a").focus(),
  () => some().addEventListener(pick(["click", "drop"]), () => {}),
  () => (some("x-toggle").internals.ariaChecked = pick(["true", "false"])),
  () => some("[popover]").togglePopover(),
  () => ((open) => (open ? open.close() : some("dialog").showModal()))(document.querySelector(":modal")),
  () => animations.push(some().animate({ visibility: ["visible", "hidden", "hidden"] }, { duration: 1e9, fill: "both" })),
  () => pick(animations)[pick(["finish", "cancel"])](),
];
const TO_THE_SHEETS = [
  () => sheet().insertRule(rule(), below(sheet().cssRules.length)),
  () => sheet().deleteRule(below(sheet().cssRules.length)),
  () => (styleRule().style.display = pick(["none", "inline"])),
  () => (styleRule().selectorText = selector()),
  () => (sheet().disabled = !sheet().disabled),
  () => document.head.insertAdjacentHTML("beforeend", `<style>${rule()}</style>`),
  () => document.adoptedStyleSheets.push(new CSSStyleSheet()),
  () => document.adoptedStyleSheets[0].replaceSync(rule()),
];

document.head.insertAdjacentHTML("beforeend", `<style>${Array.from({ length: 10 }, rule).join("\n")}</style>`);
document.body.innerHTML = `<main></main>`;
while (document.querySelectorAll("main *").length < 550) document.querySelector("main").insertAdjacentHTML("beforeend", markup(3));

/** Makes a few changes, and returns their source. */
globalThis.change = () =>
  Array.from({ length: 1 + below(3) }, () => {
    const change = pick(below(25) ? pick([TO_THE_DOM, WITH_NO_MUTATION]) : TO_THE_SHEETS);
    try {
      change();
    } catch {
      // Not every change suits the element that was drawn for it.
    }
    return `${change}`;
  });
