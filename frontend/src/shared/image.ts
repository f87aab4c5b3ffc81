/** Downloads an SVG element as SVG or PNG, with the page's font embedded. */

import { downloadFile, toFileStem } from "./download";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** PNG pixels per SVG unit. */
const PNG_SCALE = 3;
/** The maximum canvas area on iOS. */
const MAX_PIXELS = 4096 ** 2;
const MAX_SIDE_PIXELS = 16_000;

export async function saveImage(
  source: Element,
  format: "svg" | "png",
  name: string,
): Promise<void> {
  // Use a detached clone: in the document, the Content Security Policy would block the style
  // element.
  const svg = source.cloneNode(true) as Element;
  svg.prepend(createSvgElement("style", {}, await embedFontFaces(svg.textContent)));
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  downloadFile(format === "svg" ? file : await rasterizeSvg(file), `${toFileStem(name)}.${format}`);
}

/**
 * Returns the `@font-face` rules of the font subsets that `text` uses, with the files as data URLs.
 */
function embedFontFaces(text: string): Promise<string[]> {
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) => style.getPropertyValue("font-family").includes("Inter"))
    .filter(({ style }) => toCharacterClass(style.getPropertyValue("unicode-range")).test(text));
  return Promise.all(
    faces.map(async ({ cssText }) => {
      const [, url = ""] = /url\("?([^")]+)/.exec(cssText) ?? [];
      const response = await fetch(url);
      if (!response.ok) throw new Error("The typeface could not be fetched. Reload the page.");
      return cssText.replace(url, await toDataUrl(await response.blob()));
    }),
  );
}

/**
 * Converts a `unicode-range` such as "U+20, U+400-45F". Excludes whitespace, which several subsets
 * contain and which requires none.
 */
function toCharacterClass(range: string): RegExp {
  const members = range.replace(/U\+|[, ]/gi, " ").replace(/[\dA-F]+/gi, "\\u{$&}");
  return new RegExp(`(?!\\s)[${members.replaceAll(" ", "")}]`, "u");
}

function toDataUrl(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * Uses a white background, since dark lines on a transparent one are invisible in a dark viewer.
 */
async function rasterizeSvg(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = await toDataUrl(svg);
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(
    PNG_SCALE,
    Math.sqrt(MAX_PIXELS / (width * height)),
    MAX_SIDE_PIXELS / Math.max(width, height),
  );
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw so large a picture. Save it as SVG.");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

export function createSvgElement(
  tag: string,
  attributes: Record<string, string | number>,
  children: readonly (Element | string)[] = [],
): Element {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) element.append(child);
  return element;
}
