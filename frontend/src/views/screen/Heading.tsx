import { Name } from "@/scene/Name";
import { useEditor } from "@/session/editor";
import { useIgnoresDiscount } from "@/session/methods";
import { usePermission } from "@/session/permissions";
import { hasChoices } from "@/session/results/elementResults";
import { useIsStale, useResultError } from "@/session/results/freshness";
import { useOverlay } from "@/session/results/overlay";
import { useSession } from "@/session/session";
import { useShowsValues, useSlideLabel } from "@/session/slide";
import { useView } from "@/session/view/view";
import { useIsDrawingModified, whatIfSlice } from "@/session/whatIf";
import { InlineText } from "./SlideText";

/** Describes the displayed numbers. */
function useCaption(): { title: string; details: string } {
  const drawing = useEditor((editor) => editor.drawing);
  const valueSource = useView((view) => view.valueSource);
  const showsValues = useShowsValues();
  const overlay = useOverlay();
  const isStepping = useView((view) => view.sweep !== null);
  const caption = showsValues || isStepping ? overlay?.caption.replace(/\.$/, "") : undefined;
  const heading = useSlideLabel()?.heading;
  const costsSuffix = drawing.objective === "min" ? " (costs)" : "";
  const valuesLabel =
    (valueSource === "optimal" ? "optimal values" : "the policy’s values") + costsSuffix;
  const valuesText = showsValues ? (hasChoices(drawing) ? valuesLabel : "exact values") : "";
  const modelCaption =
    drawing.title && drawing.title !== heading
      ? [drawing.title, valuesText]
      : [valuesText.charAt(0).toUpperCase() + valuesText.slice(1)];
  const [title = "", ...details] = caption?.split(": ") ?? modelCaption;
  return { title, details: details.join(": ") };
}

/** The slide's heading, or else the description of the displayed numbers. */
export function Heading() {
  const session = useSession();
  const label = useSlideLabel();
  const discount = useEditor(({ drawing }) => drawing.discount);
  const ignoresDiscount = useIgnoresDiscount();
  const showsValues = useShowsValues();
  const canEditNumbers = usePermission("project");
  const isModified = useIsDrawingModified();
  const error = useResultError();
  const isStale = useIsStale();
  const { title, details } = useCaption();
  return (
    <header className="projection-heading">
      <h1 aria-live="polite">
        {label?.heading ? (
          <InlineText text={label.heading} />
        ) : (
          <>
            <Name name={title} />{" "}
            {details && (
              <span className="muted">
                · <Name name={details} />
              </span>
            )}
          </>
        )}
      </h1>
      {isStale && !error && <span className="what-if result-status">Out of date: solving…</span>}
      {isModified && <span className="what-if">What if</span>}
      {!ignoresDiscount && showsValues && (
        <button
          type="button"
          disabled={!canEditNumbers}
          onClick={() => whatIfSlice.set(session, { isEditingNumbers: true })}
        >
          <var>γ</var> = {discount}
        </button>
      )}
      {label && (
        <span className="slide-number">
          {label.number}/{label.count}
        </span>
      )}
    </header>
  );
}

/** Describes the displayed numbers on a slide, whose own heading replaces that description. */
export function SlideCaption() {
  const { title, details } = useCaption();
  if (!useSlideLabel()?.heading) return null;
  return (
    <p className="slide-caption">
      <b>
        <Name name={title} />
      </b>
      {details && <Name name={` · ${details}`} />}
    </p>
  );
}
