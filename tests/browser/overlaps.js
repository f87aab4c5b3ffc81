// Lists the overlapping elements of the figure, using the geometry that the browser rendered.
() => {
  const figure = document.querySelector("main .figure");
  const queryAll = (selector, root = figure) => [...root.querySelectorAll(selector)];
  const getName = (element) => element.closest("[aria-label]")?.ariaLabel ?? element.textContent;
  const toScreenPoint = (element, { x, y }) =>
    new DOMPoint(x, y).matrixTransform(element.getScreenCTM());
  const shapeContains = (shape, point) =>
    shape.isPointInFill(point.matrixTransform(shape.getScreenCTM().inverse()));
  const boxContains = (box, { x, y }) =>
    box.left < x && x < box.right && box.top < y && y < box.bottom;
  const boxesIntersect = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  const measureBox = (element) => ({ element, box: element.getBoundingClientRect() });
  const sampleOutline = (element) => {
    const length = element.getTotalLength();
    // Skip the endpoints of a line, which touch the shapes that it connects.
    const points = Array.from({ length: Math.max(0, length / 3 - 1) }, (_, index) =>
      toScreenPoint(element, element.getPointAtLength(3 * index + 2)),
    );
    return { ...measureBox(element), points };
  };
  const labels = queryAll(".label text, .note text").map(measureBox);
  const states = queryAll(".body").map(sampleOutline);
  const dots = queryAll(".dot").map(sampleOutline);
  const lines = queryAll(".line, .tip").map(sampleOutline);

  const overlaps = [];
  const collectOverlaps = (firstGroup, secondGroup, isOverlapping) => {
    for (const a of firstGroup) {
      for (const b of secondGroup) {
        if (a !== b && isOverlapping(a, b))
          overlaps.push(`${getName(a.element)} / ${getName(b.element)}`);
      }
    }
  };
  const entersShape = (a, b) =>
    a.points.some((point) => boxContains(b.box, point) && shapeContains(b.element, point));
  const haveDifferentAncestors = (a, b, group) =>
    a.element.closest(group) !== b.element.closest(group);

  collectOverlaps(
    labels,
    labels,
    (a, b) => haveDifferentAncestors(a, b, "[data-id]") && boxesIntersect(a.box, b.box),
  );
  collectOverlaps(labels, [...states, ...dots, ...lines], (a, b) =>
    b.points.some((p) => boxContains(a.box, p)),
  );
  collectOverlaps(labels, states, (a, b) =>
    shapeContains(b.element, new DOMPoint(a.box.x, a.box.y)),
  );
  collectOverlaps([...states, ...dots, ...lines], states, entersShape);
  collectOverlaps(
    [...dots, ...lines],
    dots,
    (a, b) => haveDifferentAncestors(a, b, ".action") && entersShape(a, b),
  );

  for (const { element: body } of states) {
    for (const { box } of queryAll("text", body.parentNode).map(measureBox)) {
      const centerY = box.top + box.height / 2;
      const isInside = [box.left, box.right].every((x) =>
        shapeContains(body, new DOMPoint(x, centerY)),
      );
      if (!isInside) overlaps.push(`text spills out of ${getName(body)}`);
    }
  }
  return overlaps;
};
