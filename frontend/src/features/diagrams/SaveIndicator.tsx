import "./saveStatus.css";
import {
  CloudCheck,
  CloudOff,
  GitFork,
  Minus,
  MonitorCheck,
  RefreshCw,
  TriangleAlert,
} from "lucide-react";
import { useAutosave, useLinkedConflictCopy, useOpenDraft } from "@/drafts/autosave";
import { getActiveLink } from "@/drafts/draft";
import { useSyncFailure } from "@/drafts/sync";
import { usePermission } from "@/session/permissions";
import { Tooltip } from "@/shared/Tooltip";
import { getSaveStatus } from "./saveStatus";

const ICONS = {
  unedited: Minus,
  local: MonitorCheck,
  conflict: GitFork,
  shared: CloudCheck,
  saving: RefreshCw,
  offline: CloudOff,
  failed: TriangleAlert,
};

export function SaveIndicator() {
  const localState = useAutosave((autosave) => autosave.state);
  const draft = useOpenDraft();
  const hasLinkedConflictCopy = useLinkedConflictCopy(draft) !== undefined;
  const { kind, label, detail } = getSaveStatus(
    draft,
    localState,
    useSyncFailure(),
    hasLinkedConflictCopy,
  );
  const Icon = ICONS[kind];
  if (!usePermission("edit")) return null;
  return (
    <Tooltip label={detail}>
      <span
        className="save-state"
        data-status={kind}
        data-local={draft !== undefined && !getActiveLink(draft)}
        role="img"
        aria-label={`${label}. ${detail}`}
      >
        <Icon />
        <span className="button-text">{kind === "local" ? `${label} here only` : label}</span>
      </span>
    </Tooltip>
  );
}
