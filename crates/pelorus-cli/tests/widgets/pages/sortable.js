import Sortable from "sortablejs";

document.body.innerHTML = `<ul>${["Anchor", "Bilge", "Cleat", "Davit"].map((job) => `<li>${job}</li>`).join("")}</ul>`;
const list = document.querySelector("ul");
list.style.lineHeight = "40px";
new Sortable(list, {
  animation: 150,
  // Pointer events in place of HTML5 drag and drop.
  forceFallback: location.search === "?pointer",
  onEnd: () => report(Array.from(list.children, (item) => item.textContent)),
});
