/** Gives test pages `report(text)`, which adds an event to the site's log. */
(() => {
  // Taken now, because some test pages go on to replace built-ins.
  const Request = XMLHttpRequest;
  const { open, send } = Request.prototype;
  const { apply } = Reflect;
  const address = `${location.origin}/_event`;

  /** @param {unknown} text */
  const report = (text) => {
    // Synchronous, so that the event is in the log before the action that caused it returns.
    const request = new Request();
    apply(open, request, ["POST", address, false]);
    apply(send, request, [`${text}`]);
  };
  Object.assign(window, { report });
})();
