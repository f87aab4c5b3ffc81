import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "./clipboard";
import { ManualCopy } from "./ManualCopy";
import { showError } from "./notification";

interface Props {
  /** The button's text. Its accessible name is "Copy" followed by this. */
  readonly contentName: string;
  readonly getText: () => string | Promise<string>;
  readonly className?: string;
}

export function CopyButton({ contentName, getText, className = "small" }: Props) {
  const [copied, setCopied] = useState(false);
  const [uncopiedText, setUncopiedText] = useState<string | null>(null);

  async function handleClick() {
    const text = getText();
    const succeeded = await copyText(text);
    setCopied(succeeded);
    setUncopiedText(succeeded ? null : await text);
  }

  return (
    <>
      <button
        type="button"
        className={`button ${className}`}
        aria-label={`Copy ${contentName}`}
        onClick={() => handleClick().catch(showError)}
        onBlur={() => setCopied(false)}
        onPointerLeave={() => setCopied(false)}
      >
        {copied ? <Check /> : <Copy />}
        {contentName}
        <span className="visually-hidden" aria-live="polite">
          {copied && "Copied"}
        </span>
      </button>
      {uncopiedText !== null && <ManualCopy text={uncopiedText} />}
    </>
  );
}
