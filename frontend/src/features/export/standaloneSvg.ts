/**
 * Copies an SVG element with its computed styles inlined, for compatibility with other editors.
 */

import { createSvgElement } from "@/shared/image";

const GEOMETRY_ATTRIBUTES = "transform d points x y dy width height rx cx cy r".split(" ");

/** The style properties to copy, each with the default value that is omitted. */
const STROKE_DEFAULTS = {
  stroke: "none",
  "stroke-width": "1",
  "stroke-opacity": "1",
  "stroke-dasharray": "none",
  "stroke-dashoffset": "0",
};
const FILL_DEFAULTS = { fill: "", "fill-opacity": "1" };
const FONT_DEFAULTS = { "font-size": "", "font-weight": "400", "font-style": "normal" };

/** The offset from the vertical center of a line of Inter to its baseline. */
const BASELINE_OFFSET_EM = 0.364;

export function createStandaloneSvg(original: SVGSVGElement, title: string, caption = ""): Element {
  const { x, y, width, height } = original.viewBox.baseVal;
  const svg = createSvgElement("svg", {
    viewBox: `${x} ${y} ${width} ${height}`,
    width,
    height,
    "font-family": "'Inter Variable', Inter, Helvetica, Arial, sans-serif",
    "text-anchor": "middle",
    "text-rendering": "geometricPrecision",
  });
  svg.append(createSvgElement("title", {}, [sanitizeXmlText(title)]));
  if (caption) svg.append(createSvgElement("desc", {}, [sanitizeXmlText(caption)]));
  svg.append(...[...original.children].flatMap(copyNode));
  return svg;
}

function copyNode(node: Node): (Element | string)[] {
  if (!(node instanceof Element)) return [sanitizeXmlText(node.textContent ?? "")];
  const style = getComputedStyle(node);
  const isGroup = node.localName === "g";
  if (style.display === "none" || (!isGroup && isInvisible(style))) return [];
  const children = [...node.childNodes].flatMap(copyNode);
  if (isGroup && children.length === 0) return [];
  if (isGroup && children.length === 1 && !node.hasAttribute("transform")) return children;

  const element = createSvgElement(
    node.localName,
    isGroup ? {} : getStyleAttributes(node, style),
    children,
  );
  for (const name of GEOMETRY_ATTRIBUTES) {
    const value = node.getAttribute(name);
    if (value) element.setAttribute(name, roundNumbers(value));
  }
  if (node.localName === "text") {
    element.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
    if (style.textAnchor !== "middle") element.setAttribute("text-anchor", style.textAnchor);
    // Word and PowerPoint do not support `dominant-baseline`.
    if (style.dominantBaseline === "central") {
      element.setAttribute(
        "dy",
        roundNumbers(`${BASELINE_OFFSET_EM * Number.parseFloat(style.fontSize)}`),
      );
    }
  }
  return [element];
}

/** Detects hit areas, which have a fill or stroke with zero opacity. */
function isInvisible({ fill, fillOpacity, stroke, strokeOpacity }: CSSStyleDeclaration): boolean {
  return (fill === "none" || fillOpacity === "0") && (stroke === "none" || strokeOpacity === "0");
}

function getStyleAttributes(
  { localName }: Element,
  style: CSSStyleDeclaration,
): Record<string, string> {
  const isText = localName === "text" || localName === "tspan";
  const defaults = {
    ...FILL_DEFAULTS,
    ...(style.stroke !== "none" && STROKE_DEFAULTS),
    ...(isText && FONT_DEFAULTS),
  };
  return Object.fromEntries(
    Object.entries(defaults).flatMap(([name, defaultValue]) => {
      const value = toSvgValue(style.getPropertyValue(name));
      return value === defaultValue ? [] : [[name, value]];
    }),
  );
}

/** Converts a computed style value to SVG 1.1 syntax: unitless lengths and hexadecimal colors. */
function toSvgValue(value: string): string {
  const channelScale = value.startsWith("color(") ? 255 : value.startsWith("rgb") ? 1 : undefined;
  if (!channelScale) return roundNumbers(value.replaceAll("px", ""));
  const channels = (value.match(/[\d.]+/g) ?? []).map((channel) =>
    Math.round(Number(channel) * channelScale),
  );
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function roundNumbers(numbers: string): string {
  return numbers.replace(
    /\d+\.\d{3,}(e-\d+)?/g,
    (number) => `${Number(Number(number).toFixed(2))}`,
  );
}

/** Replaces characters that XML forbids even when escaped, such as control characters. */
function sanitizeXmlText(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
}
