import { storeAsDraft } from "@/drafts/links";
import { useEditor } from "@/session/editor";
import { useHasHiddenValues } from "@/session/visibility";
import { useSingleMutation } from "@/shared/useSingleMutation";

/** Saves the displayed drawing as a draft. The editor at "/" opens the newest draft. */
export function SaveCopyButton() {
  const drawing = useEditor((editor) => editor.drawing);
  const saveMutation = useSingleMutation({ mutationFn: storeAsDraft });
  if (useHasHiddenValues()) return null;
  if (saveMutation.isSuccess && saveMutation.variables === drawing) {
    return (
      <p className="card message" role="status">
        Kept in this browser.
        <a className="viewer-action" href="/">
          Open the copy
        </a>
      </p>
    );
  }
  return (
    <button
      type="button"
      className="card message viewer-action"
      disabled={saveMutation.isPending}
      onClick={() => saveMutation.mutate(drawing)}
    >
      {saveMutation.error?.message ?? "Keep a copy"}
    </button>
  );
}
