import { Check, Copy } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import { copyText } from "./clipboard";
import { ManualCopy } from "./ManualCopy";

interface Props {
  label: string;
  text: string;
  /** Displayed instead of a secret `text`, which can still be copied. */
  mask?: string;
  /** Additional buttons. */
  children?: ReactNode;
}

/** A read-only field with a button that copies `text`. */
export function CopyField({ label, text, mask, children }: Props) {
  const [hasFailed, setHasFailed] = useState(false);
  const [copied, setCopied] = useState<string>();

  function onCopy(event: ClipboardEvent) {
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
    setCopied(text);
  }

  async function handleClick() {
    const succeeded = await copyText(text);
    setCopied(succeeded ? text : undefined);
    setHasFailed(!succeeded);
  }

  return (
    <>
      <div className="copy-field">
        <input
          type="text"
          className="field"
          aria-label={label}
          readOnly
          value={mask ?? text}
          onFocus={({ target }) => target.select()}
          onCopy={onCopy}
        />
        {children}
        <button
          type="button"
          className="button outlined"
          onClick={handleClick}
          onBlur={() => setCopied(undefined)}
        >
          {copied === text ? <Check /> : <Copy />}
          <span aria-live="polite">{copied === text ? "Copied" : "Copy"}</span>{" "}
          <span className="visually-hidden">{label}</span>
        </button>
      </div>
      {hasFailed && <ManualCopy text={text} />}
    </>
  );
}
