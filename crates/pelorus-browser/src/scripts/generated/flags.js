// Written by the test in bridge/generate.rs. Change the Rust source, and run that test.

export const Flag = {
  block: 1 << 0,
  unrendered: 1 << 1,
  invisible: 1 << 2,
  clipped: 1 << 3,
  pointer: 1 << 4,
  grab: 1 << 5,
  scrolls: 1 << 6,
  focused: 1 << 7,
  included: 1 << 8,
  excluded: 1 << 9,
  outside: 1 << 10,
  generated: 1 << 11,
  reveals: 1 << 12,
  editable: 1 << 13,
  data: 1 << 14,
  checked: 1 << 15,
  mixed: 1 << 16,
  disabled: 1 << 17,
  invalid: 1 << 18,
  filled: 1 << 19,
};
