// Finds text that has nearly the colour of what lies behind it.
import { allRoots, ancestry, parentOf } from "../dom/tree.js";

/** A contrast ratio as WCAG defines it, which asks for 4.5. Below this, nobody reads a text at a glance. */
const LEAST_CONTRAST = 1.5;
const MOST_TEXTS = 5000;

/** The luminance of colours laid over each other. A canvas reads every notation. @type {(pen: OffscreenCanvasRenderingContext2D, layers: string[]) => number} */
const luminance = (pen, layers) => {
  for (const color of layers) {
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
};

/** What shows where a page paints nothing. */
const blankColor = () => {
  const declared = getComputedStyle(document.documentElement).colorScheme;
  const schemes = declared === "normal" ? (document.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? "") : declared;
  const isDark = schemes.includes("dark") && (!schemes.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? "#121212" : "white";
};

/** @type {Calls["faintTexts"]} */
export const faintTexts = () => {
  const [pen, blank] = [new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }), blankColor()];
  /** @param {Element | null} element */
  const isFaint = (element) => {
    if (!pen || !(element instanceof HTMLElement) || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const styles = ancestry(element).map((part) => getComputedStyle(part));
    // The colour of a picture or a gradient is not known, unless an opaque colour lies over it.
    const base = styles.find((style) => style.backgroundImage !== "none" || style.backgroundColor.startsWith("rgb("));
    if (base && base.backgroundImage !== "none") return false;
    const [behind, text] = [luminance(pen, [blank, ...styles.map((style) => style.backgroundColor).reverse()]), luminance(pen, [styles[0].color])];
    return (Math.max(behind, text) + 0.05) / (Math.min(behind, text) + 0.05) < LEAST_CONTRAST;
  };
  /** @type {Set<Element | null>} */
  const holders = new Set();
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (holders.size < MOST_TEXTS && walker.nextNode()) if (walker.currentNode.nodeValue?.trim()) holders.add(parentOf(walker.currentNode));
  }
  return [...holders].filter(isFaint).map((element) => /** @type {HTMLElement} */ (element).innerText.toWellFormed());
};
