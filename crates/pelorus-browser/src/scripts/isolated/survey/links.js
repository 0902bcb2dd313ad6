// The links of a page, visible or not.
import { Topic } from "../../messages.js";
import { allRoots } from "../dom/tree.js";

const MOST_LINKS = 50_000;
const LONGEST_URL = 4096;
const LONGEST_TEXT = 200;
const NAVIGATION = "nav, aside, header, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=banner]";

let routesByHash = false;
performance.addEventListener(Topic.routesByHash, () => (routesByHash = true));

/**
 * Whether a fragment such as `#orders` names a page: this document follows its fragment, and has no such place.
 * @type {(anchor: Element, url: URL) => boolean}
 */
function isHashRoute(anchor, { hash, pathname, search }) {
  if (!routesByHash || pathname !== location.pathname || search !== location.search) return false;
  if (/^#?$|^#top$/.test(hash) || anchor.matches("[role=button], [onclick]")) return false;
  const name = CSS.escape(new URLSearchParams(`name=${hash.slice(1)}`).get("name") ?? "");
  // Sites put a prefix before the ids in what their users write.
  return !document.querySelector(`[id="${name}"], [id$="-${name}"], a[name="${name}"]`);
}

/** The roots, with the documents of their same-origin frames. @type {(roots: ParentNode[]) => ParentNode[]} */
const withFrames = (roots) =>
  roots.flatMap((root) => {
    const frames = /** @type {HTMLIFrameElement[]} */ ([...root.querySelectorAll("iframe, frame")]);
    return [root, ...withFrames(frames.flatMap((frame) => frame.contentDocument ?? []))];
  });

/** @type {Calls["readLinks"]} */
export const readLinks = () => {
  const links = [];
  for (const anchor of withFrames(allRoots()).flatMap((root) => [...root.querySelectorAll("a[href], area[href]")])) {
    const url = URL.parse(anchor.getAttribute("href") ?? "", anchor.baseURI);
    if (!url?.protocol.startsWith("http") || url.href.length > LONGEST_URL) continue;
    const cut = (/** @type {string} */ text) => text.slice(0, LONGEST_TEXT).toWellFormed();
    const text = anchor.textContent?.trim() || anchor.ariaLabel || anchor.getAttribute("title") || "";
    const names = anchor.getAttributeNames().filter((name) => name !== "href" && name !== "style");
    const attributes = names.map((name) => [name, cut(anchor.getAttribute(name) ?? "")]);
    const isNavigation = anchor.closest(NAVIGATION) !== null;
    links.push({ url: url.href, text: cut(text), isNavigation, isHashRoute: isHashRoute(anchor, url), attributes });
    if (links.length === MOST_LINKS) break;
  }
  return JSON.stringify(links);
};
