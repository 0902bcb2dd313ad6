// What a page displays beyond its accessibility tree: pictures, spinners, and the signs of an application that has not drawn.
import { allRoots, shadowOf } from "../dom/tree.js";

/** The error overlays of Vite, webpack, Rsbuild, Parcel and Bun, and the crash page of Next.js. */
const OVERLAYS = `vite-error-overlay, #webpack-dev-server-client-overlay, #webpack-hot-middleware-clientOverlay,
  #react-refresh-overlay, rsbuild-error-overlay, parcel-error-overlay, bun-hmr, html#__next_error__ > body`;
/** Next.js always has its portal in development, and opens this in it. */
const NEXT_OVERLAY = "[data-nextjs-dialog]";
/** Where applications are mounted. */
const ROOTS = `#root, #app, #application, #mount, #app-root, #react-root, #react-app, #vue-app, #q-app, #svelte, #__next,
  #__nuxt, #___gatsby, app-root, [ng-app], [data-ng-app]`;
/** Where they probably are, on a page that has none of those. Portals and widgets have such names too. */
const LIKELY_ROOTS = `body > :not(:defined), body > div:is([id$=root i], [id$=app i], [id^=root], [id^=app-], [id^=app_]):not(#fb-root,
  [id*=modal i], [id*=portal i], [id*=toast i], [id*=dialog i], [id*=overlay i], [id*=popup i], [id*=tooltip i])`;
/** Where a router may draw its views. */
const SLOTS = "div[id], section[id], [ng-view], [ui-view], router-view";
const LOADER = /(?:^|[^a-z])(?:(?:pre)?load(?:ing|er)|spinner|splash|skeleton)(?![a-z])/i;
const PLAYERS = "canvas, video, audio, embed, object, frame";
/** Pictures and loaders are looked for among this many elements. */
const MOST_ELEMENTS = 1500;
const LONGEST_PLACEHOLDER = 120;
/** The share of the viewport from which an image is more than a logo. */
const LARGE = 0.08;
const MOST_FAILED_SCRIPTS = 20;

/** No request and no exception tells of a script that the browser refuses to run. @type {string[]} */
const failedScripts = [];
/** @param {Event} event */
function noteFailedScript({ target, isTrusted }) {
  if (!isTrusted || !(target instanceof HTMLScriptElement) || !target.src.startsWith("http")) return;
  if (failedScripts.length < MOST_FAILED_SCRIPTS) failedScripts.push(target.src);
}
addEventListener("error", noteFailedScript, true);

/** @param {Element} element */
function visibleArea(element) {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return 0;
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 ? width * height : 0;
}

/** @param {ParentNode} root */
function textOf(root) {
  const parts = [...root.children].map((child) => (child instanceof HTMLElement && child.checkVisibility() ? child.innerText : ""));
  return parts.join(" ").trim();
}

function errorOverlay() {
  const portal = document.querySelector("nextjs-portal");
  const overlay = document.querySelector(OVERLAYS) ?? (portal && shadowOf(portal)?.querySelector(NEXT_OVERLAY));
  if (!(overlay instanceof HTMLElement) || !overlay.checkVisibility()) return null;
  const inner = overlay instanceof HTMLIFrameElement ? overlay.contentDocument?.body : shadowOf(overlay);
  const text = (inner && textOf(inner)) || overlay.innerText || `<${overlay.localName}>`;
  // webpack shows warnings in the same overlay.
  return text.startsWith("Compiled with problems") && !text.includes("ERROR") ? null : text;
}

/** @returns {Set<Element>} */
function endlesslyAnimated() {
  const endless = allRoots().flatMap((root) => root.getAnimations()).filter((it) => it.effect?.getTiming().iterations === Infinity);
  return new Set(endless.flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []));
}

/** A status light in the page's frame, or a thin bar at its edge, stands in for no content. @param {Element} element */
const isIndicator = (element) => element.closest("nav, aside, footer") !== null || element.getBoundingClientRect().height < 5;

/** @type {(element: Element, area: number) => SurfaceReport["surface"]["media"]} */
function mediaOf(element, area) {
  if (element.matches(PLAYERS)) return "live";
  const isImage =
    element instanceof HTMLImageElement
      ? element.naturalWidth > 0 || !element.complete
      : element.matches("svg, iframe") || getComputedStyle(element).backgroundImage.includes("url(");
  if (!isImage) return "none";
  return area >= LARGE * innerWidth * innerHeight ? "large" : "small";
}

/** The element that the application draws into, if it holds no more than a placeholder could. */
function bareRoot() {
  const isBare = (/** @type {Element} */ root) =>
    root instanceof HTMLElement &&
    !shadowOf(root) &&
    !root.querySelector(`${PLAYERS}, iframe, h1, h2, h3, h4, a[href], button, input, select, textarea, table, li`) &&
    root.innerText.length < LONGEST_PLACEHOLDER;
  const isVacant = (/** @type {Element} */ root) => isBare(root) && isEmpty(root);
  const main = document.querySelector("main, [role=main]");
  // One that stands beside the page's content holds a widget.
  const isWidget = (/** @type {Element} */ root) => main && !main.contains(root) && !root.contains(main) && !isBare(main);
  const rootsBy = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].filter((root) => !isWidget(root));
  const roots = rootsBy(ROOTS);
  if (roots.length > 0 && roots.every(isBare)) return roots[0];
  if (main && isVacant(main)) return main;
  const likely = roots.length === 0 ? rootsBy(LIKELY_ROOTS).filter((root) => root.checkVisibility()) : [];
  return likely.every(isVacant) ? likely[0] : undefined;
}

/** @param {Element} root */
const isEmpty = (root) => root.childElementCount === 0 && !root.textContent?.trim();

/** Vue and AngularJS take the page's own markup as their template. */
function showsTemplate() {
  const root = document.querySelector(ROOTS);
  return root instanceof HTMLElement && !root.querySelector("pre, code") && /\{\{[^{}]+\}\}/.test(root.innerText);
}

/** Some pages keep themselves transparent until their script has run. */
const isCloaked = () => document.body?.checkVisibility({ opacityProperty: true }) === false;

/** @type {Calls["readSurface"]} */
export const readSurface = (hasLittleText) => {
  const isFile = !/html/.test(document.contentType);
  /** @type {SurfaceReport["surface"]} */
  const surface = {
    isFile,
    media: "none",
    hasSpinner: false,
    hasVacantRoot: false,
    hasEmptySlot: false,
    failedScripts,
    errorOverlay: errorOverlay(),
  };
  if (isFile || !hasLittleText) return { surface, rootMayBeAsServed: false };

  const ranks = ["none", "small", "large", "live"];
  const animated = endlesslyAnimated();
  const elements = allRoots().flatMap((root) => [...root.querySelectorAll("*")]);
  for (const element of elements.slice(0, MOST_ELEMENTS)) {
    // A form's fields shadow its methods by their names.
    const area = element instanceof HTMLFormElement ? 0 : visibleArea(element);
    if (area === 0) continue;
    const isLoader = animated.has(element) || LOADER.test(`${element.id} ${element.getAttribute("class")}`);
    const isSpinner = isLoader && !isIndicator(element);
    const media = isSpinner && !element.matches(`${PLAYERS}, iframe`) ? "none" : mediaOf(element, area);
    surface.hasSpinner ||= isSpinner;
    if (ranks.indexOf(media) > ranks.indexOf(surface.media)) surface.media = media;
  }
  const root = bareRoot();
  surface.hasVacantRoot = (root !== undefined && isEmpty(root)) || showsTemplate() || isCloaked();
  surface.hasEmptySlot = [...document.querySelectorAll(SLOTS)].some((slot) => isEmpty(slot) && slot.checkVisibility());
  return { surface, rootMayBeAsServed: root !== undefined && !surface.hasVacantRoot };
};

/** @type {Calls["isRootAsServed"]} */
export const isRootAsServed = (source) => {
  const served = new DOMParser().parseFromString(source, "text/html").querySelector(ROOTS);
  const outline = (/** @type {Element} */ root) => `${root.childElementCount} ${root.textContent?.trim()}`;
  const root = bareRoot();
  return served !== null && root !== undefined && outline(served) === outline(root);
};

/** @type {Calls["statusOf"]} */
export const statusOf = async (url, timeout) => {
  const signal = AbortSignal.timeout(timeout);
  // Servers fall back to an application's page only for requests that accept HTML.
  const answer = await fetch(url, { headers: { accept: "text/html" }, redirect: "manual", signal }).catch(() => null);
  answer?.body?.cancel();
  if (!answer) return null;
  return answer.type === "opaqueredirect" ? 302 : answer.status;
};
