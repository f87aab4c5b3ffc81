// Lists the projection's text nodes that are smaller than `minSize` pixels or outside the viewport.
// Ignores subscripts, superscripts, screen-reader text and the presenter's controls.
(minSize) => {
  const walker = document.createTreeWalker(
    document.querySelector(".projection"),
    NodeFilter.SHOW_TEXT,
  );
  const violations = [];
  while (walker.nextNode()) {
    const { data, parentElement: element } = walker.currentNode;
    const isExempt = element.closest(
      ".msupsub, sub, sup, .katex-mathml, .qr-small, .projection-controls, .room-controls, .analyses",
    );
    if (isExempt || !/[^\s\u200b]/.test(data) || !element.checkVisibility()) continue;
    let size = parseFloat(getComputedStyle(element).fontSize);
    if (element instanceof SVGElement) size *= element.getScreenCTM().a;
    else
      for (let node = element; node; node = node.parentElement)
        size *= Number(node.style.scale || 1) * new DOMMatrix(node.style.transform).a;
    if (size < minSize) violations.push(`${data}: ${size.toFixed(1)} px`);
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight)
      violations.push(`${data}: cut`);
  }
  return violations;
};
