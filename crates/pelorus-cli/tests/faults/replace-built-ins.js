// Makes whatever a script injected into this page might lean on throw.
(() => {
  const broken = () => {
    throw "replaced";
  };
  const members = [
    [Document.prototype, "querySelector", "querySelectorAll", "elementFromPoint", "createTreeWalker"],
    [Element.prototype, "getBoundingClientRect", "getAttribute", "checkVisibility", "matches", "closest"],
    [EventTarget.prototype, "addEventListener", "removeEventListener", "dispatchEvent"],
    [JSON, "stringify", "parse"],
    [Array.prototype, "push", "map", "filter", "forEach", "includes", Symbol.iterator],
    [Map.prototype, "get", "set", "delete"],
    [Set.prototype, "add", "has", "delete"],
    [Promise.prototype, "then"],
    [Function.prototype, "call", "apply", "bind"],
    [Object, "keys", "assign", "defineProperty"],
    [window, "Promise", "Map", "Set", "setTimeout", "requestAnimationFrame", "MutationObserver", "eval", "fetch"],
  ];
  for (let row = 0; row < members.length; row++) {
    for (let column = 1; column < members[row].length; column++) members[row][0][members[row][column]] = broken;
  }
})();
