import "./handout.css";
import { useIsFetching } from "@tanstack/react-query";
import { Printer, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useLayoutEffect, useState } from "react";
import { interceptBack } from "@/drafts/backButton";
import { openLessonSlice } from "@/drafts/openLesson";
import { getDraftTitle } from "@/drafts/title";
import { closeDialog } from "@/session/dialogs";
import { getRootSession, useSession } from "@/session/session";
import { setThemeOverride } from "@/shared/theme";
import { SlideText } from "@/views/screen/SlideText";
import { StaticSlide } from "./StaticSlide";

/**
 * The lesson on paper, a slide to a page. A slide is at its last step, unless it has a question,
 * whose answer its later steps could give away.
 */
export default function Handout() {
  const session = useSession();
  const lesson = openLessonSlice.useState((open) => open.lesson);
  const [includesNotes, setIncludesNotes] = useState(false);
  const isLoading = useIsFetching() > 0;
  useEffect(() => interceptBack(getRootSession(session), () => closeDialog(session)), [session]);
  useLayoutEffect(() => {
    setThemeOverride("light");
    document.body.classList.add("has-handout");
    return () => {
      setThemeOverride(null);
      document.body.classList.remove("has-handout");
    };
  }, []);
  if (!lesson) return null;
  const title = getDraftTitle({ content: lesson });
  return (
    <Dialog.Root open onOpenChange={() => closeDialog(session)}>
      <Dialog.Portal>
        <Dialog.Content className="handout" aria-describedby={undefined}>
          <header>
            <Dialog.Title>Handout</Dialog.Title>
            {lesson.slides.some(({ notes }) => notes) && (
              <label className="check">
                <input
                  type="checkbox"
                  checked={includesNotes}
                  onChange={({ target }) => setIncludesNotes(target.checked)}
                />
                With the presenter’s notes
              </label>
            )}
            <button
              type="button"
              className="button primary"
              disabled={isLoading}
              onClick={() => print()}
            >
              <Printer /> {isLoading ? "Preparing…" : "Print"}
            </button>
            <Dialog.Close className="button" aria-label="Close">
              <X />
            </Dialog.Close>
          </header>
          {lesson.slides.map(({ question, steps = [], notes = "" }, index) => (
            <article key={index} aria-label={`Slide ${index + 1}`}>
              <StaticSlide lesson={lesson} slide={index} step={question ? 0 : steps.length} />
              <footer>{includesNotes ? <SlideText text={notes} /> : title}</footer>
            </article>
          ))}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
