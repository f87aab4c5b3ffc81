import { useRef } from "react";
import { useEditor } from "@/session/editor";
import { useIsStale } from "@/session/results/freshness";
import { useOverlay } from "@/session/results/overlay";
import { CopyButton } from "@/shared/CopyButton";
import { downloadFile, toFileStem } from "@/shared/download";
import { saveImage } from "@/shared/image";
import { type Downloads, SaveButton } from "./SaveButton";
import { createStandaloneSvg } from "./standaloneSvg";
import { formatTikzDocument, formatTikzPicture } from "./tikz/source";
import { UNICODE_COMMAND } from "./tikz/text";
import { useExportFigure } from "./useExportFigure";

const UNICODE_WARNING =
  "pdfLaTeX prints a question mark for some of these letters. LuaLaTeX and XeLaTeX can set " +
  "them, given a font that has them.";

/** The figure's export buttons and its preview, which is the source of the SVG and PNG files. */
export function FigureFiles({ downloads }: { readonly downloads: Downloads }) {
  const figure = useExportFigure();
  const preview = useRef<SVGSVGElement>(null);
  const title = useEditor((editor) => editor.drawing.title) || "Untitled";
  const stale = useIsStale();
  const caption = useOverlay()?.caption;
  if (!figure) return <p className="callout">This model is empty, or too large to draw.</p>;

  const { x, y, width, height } = figure.bounds;
  const comment = caption ? `${title}. ${caption}` : title;

  async function saveFigure(format: "svg" | "png") {
    if (preview.current)
      await saveImage(createStandaloneSvg(preview.current, title, caption), format, title);
    return [];
  }

  async function saveTikz(source: string) {
    downloadFile(new Blob([source], { type: "application/x-tex" }), `${toFileStem(title)}.tex`);
    return source.includes(UNICODE_COMMAND) ? [UNICODE_WARNING] : [];
  }

  return (
    <>
      <div className="file-preview on-paper" inert>
        <svg ref={preview} viewBox={[x, y, width, height].map(Math.round).join(" ")} aria-hidden>
          {figure.shapes}
        </svg>
      </div>
      <p className="muted">
        {stale
          ? "The values are out of date, so they are left out."
          : (caption ?? "As on the screen, with the layers that are switched on.")}
      </p>
      <div className="file-buttons">
        <SaveButton
          downloads={downloads}
          contentName="Figure"
          text="SVG"
          save={() => saveFigure("svg")}
        />
        <SaveButton
          downloads={downloads}
          contentName="Figure"
          text="PNG"
          save={() => saveFigure("png")}
        />
        <SaveButton
          downloads={downloads}
          contentName="Figure"
          text="TikZ"
          save={() => saveTikz(formatTikzDocument(figure.toTikz(), comment))}
        />
        <CopyButton
          contentName="TikZ picture"
          className="outlined"
          getText={() => formatTikzPicture(figure.toTikz(), comment)}
        />
      </div>
    </>
  );
}
