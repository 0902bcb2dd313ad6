// The form in which a walk reports one node.
import { Flag } from "../../generated/flags.js";

export const CONTROL_TAGS = new Set("input textarea select button option optgroup fieldset progress meter".split(" "));

/** @param {Item} item */
export function extraOf(item) {
  return (item.extra ??= {});
}

export const HIDDEN = Flag.unrendered | Flag.invisible;

/**
 * An item as `facts.rs` in pelorus-aria reads it: an array, which makes a report half the size, without the parts
 * at its end that are empty.
 * @param {Item} item
 */
export function toRow({ depth, id, tag, flags, attributes, extra }) {
  if (extra) return [depth, id, tag, flags, attributes, extra];
  return attributes.length > 0 ? [depth, id, tag, flags, attributes] : [depth, id, tag, flags];
}

/** The same for a text, whose id is 0. @type {(depth: number, text: string, flags: number, extra?: object | null) => unknown[]} */
export const textRow = (depth, text, flags, extra) => {
  if (extra) return [depth, 0, text, flags, [], extra];
  return flags ? [depth, 0, text, flags] : [depth, 0, text];
};
