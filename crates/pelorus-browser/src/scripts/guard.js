// The page can move between aiming and pressing. A press that would land elsewhere is swallowed.
{
  const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

  /** @type {{element: Element | undefined, place: string | undefined, flickered?: boolean, verdict: "none" | "hit" | "missed"} | undefined} */
  let guard;
  let dragStart = /** @type {Event | undefined} */ (undefined);

  /** @param {Element} element */
  const placeOf = (element) => {
    const { x, y } = element.getBoundingClientRect();
    return `${Math.round(x)} ${Math.round(y)}`;
  };

  /** @type {(event: Event, element: Element) => boolean} */
  const landsOn = (event, element) => {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    // The event knows best, since hover styles may have changed the layout again. But it hides what shadow roots hold.
    const [target] = event.composedPath();
    const hit = target instanceof Element && !pelorus.shadowOf(target) ? target : pelorus.elementAt(clientX, clientY);
    return pelorus.pressReaches(hit, element);
  };

  const onPointer = (/** @type {Event} */ event) => {
    if (!guard || !event.isTrusted) return;
    const { element } = guard;
    guard.flickered ||= !!element && !pelorus.hasFace(element);
    if (guard.verdict === "none") guard.verdict = element && landsOn(event, element) ? "hit" : "missed";
    else if (event.type === "pointerup" && element?.checkVisibility()) {
      // The field that the press left may have complained, and so moved or disabled the target before the release.
      // And a picture that is swapped under the pointer has no size while it loads.
      const hasSlipped = guard.flickered || (!!guard.place && placeOf(element) !== guard.place);
      if ((hasSlipped && !landsOn(event, element)) || (guard.place && element.matches(":disabled"))) guard.verdict = "missed";
    }
    if (guard.verdict === "hit") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onDragStart = (/** @type {Event} */ event) => (dragStart = event);
  // At once, to be ahead of the page's listeners; and again later, since `document.open()` removes them.
  const listen = () => {
    for (const type of POINTER_EVENTS) addEventListener(type, onPointer, true);
    addEventListener("dragstart", onDragStart, true);
  };
  listen();

  /**
   * With no element, as in the documents around a frame, every press is a miss.
   * Returns whether the press will take the focus from a field that has a panel open.
   */
  pelorus.guard = (id) => {
    listen();
    dragStart = undefined;
    const [element, focused] = [id === null ? undefined : pelorus.elementOf(id), pelorus.focused()];
    const leavesField = !!element && focused !== element && !!focused?.matches("input,textarea,select");
    guard = { element, place: leavesField ? placeOf(element) : undefined, verdict: "none" };
    return leavesField && pelorus.leavesPanel(element);
  };
  pelorus.dropGuard = () => {
    const verdict = guard?.verdict ?? "none";
    guard = undefined;
    return verdict;
  };
  pelorus.isDragging = () => dragStart?.defaultPrevented === false;
}
