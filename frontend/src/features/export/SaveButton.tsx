import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";

interface DownloadJob {
  readonly label: string;
  /** Downloads a file and resolves to the notes to display. */
  readonly save: () => Promise<readonly string[]>;
}

/** The state of the latest download, shared by all buttons of a dialog. */
export function useDownloads() {
  return useMutation({ mutationFn: ({ save }: DownloadJob) => save() });
}

export type Downloads = ReturnType<typeof useDownloads>;

interface Props extends Pick<DownloadJob, "save"> {
  readonly downloads: Downloads;
  readonly contentName: string;
  /** The name of the file format. */
  readonly text: string;
}

export function SaveButton({ downloads, contentName, text, save }: Props) {
  const label = `${contentName} as ${text}`;
  return (
    <button
      type="button"
      className="button outlined"
      aria-label={label}
      onClick={() => downloads.mutate({ label, save })}
    >
      <Download /> {text}
    </button>
  );
}
