import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML = "<div><p>First draft</p><p>of two lines</p></div><button>Publish</button>";
const publish = document.querySelector("button");
const editor = new Quill("div", { theme: "snow" });
// The editor's own model, which a change to the DOM alone would not reach.
publish.addEventListener("click", () => report(JSON.stringify(editor.getContents().ops)));
