import { createRoot } from "react-dom/client";

export function render(element) {
  createRoot(document.body.appendChild(document.createElement("main"))).render(element);
}
