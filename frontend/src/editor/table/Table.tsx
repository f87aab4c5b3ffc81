import "./table.css";
import { type ComponentProps, useState } from "react";
import type { Choices } from "@/api/choices";
import { CommandButton } from "@/session/controls/CommandButton";
import { ElementScope } from "@/session/controls/ElementScope";
import { canEditElements } from "@/session/editor";
import { usePermission } from "@/session/permissions";
import { useSession } from "@/session/session";
import { OptionButtons } from "@/shared/OptionButtons";
import { pluralize } from "@/shared/pluralize";
import { useFilter } from "./filter";
import { newRowSlice } from "./newRow";
import { PasteReport } from "./PasteReport";
import { type PasteResult, pasteRows } from "./paste";
import { useTableResults } from "./results";
import type { RowNames } from "./rows";
import { Spreadsheet } from "./sheet/Spreadsheet";
import type { OverwriteEdit, Row, SheetContent } from "./sheet/types";
import { useStatesSheet } from "./states";
import { useTransitionsSheet } from "./transitions";

const SHEETS = { Transitions: TransitionsSheet, States: StatesSheet };
const SHEET_OPTIONS = [
  ["Transitions", "Transitions"],
  ["States", "States"],
] as const;

/** The model as a spreadsheet: in the side panel or, if `wide`, instead of the canvas. */
export default function Table(props: ComponentProps<typeof Sheets>) {
  return (
    <ElementScope>
      <Sheets {...props} />
    </ElementScope>
  );
}

function Sheets({ wide = false }: { wide?: boolean }) {
  const session = useSession();
  const [activeSheet, setActiveSheet] = useState<keyof typeof SHEETS>("Transitions");
  const [pasteResult, setPasteResult] = useState<PasteResult | "reading">();
  const isRowRequested = newRowSlice.useState(({ request }) => request !== null);
  if (isRowRequested && activeSheet !== "Transitions") setActiveSheet("Transitions");
  const Sheet = SHEETS[activeSheet];
  async function handlePaste(
    text: string,
    overwrite?: OverwriteEdit,
    choices?: Choices,
  ): Promise<void> {
    if (!canEditElements(session)) return;
    setActiveSheet("Transitions");
    setPasteResult("reading");
    setPasteResult({ ...(await pasteRows(session, text, choices)), overwrite });
  }
  return (
    <div className={wide ? "table card wide" : "table"}>
      <fieldset className="table-sheets" aria-label="Sheet">
        <OptionButtons
          options={SHEET_OPTIONS}
          value={activeSheet}
          onChange={setActiveSheet}
          className=""
        />
        <CommandButton id="table" />
      </fieldset>
      {pasteResult === "reading" ? (
        <p className="callout paste-report">Reading the rows…</p>
      ) : (
        pasteResult && (
          <PasteReport
            result={pasteResult}
            onPaste={(text, choices) => handlePaste(text, pasteResult.overwrite, choices)}
            onClose={() => setPasteResult(undefined)}
          />
        )
      )}
      <Sheet wide={wide} onPaste={handlePaste} />
    </div>
  );
}

interface SheetProps {
  readonly wide: boolean;
  readonly onPaste: (text: string, overwrite?: OverwriteEdit) => void;
}

function TransitionsSheet({ wide, onPaste }: SheetProps) {
  const content = useTransitionsSheet(useTableResults(), wide);
  const placeholder = "Filter: a name, or from:A to:B";
  return (
    <FilteredSheet
      content={content}
      getNames={(row) => row}
      placeholder={placeholder}
      onPaste={onPaste}
    />
  );
}

function StatesSheet({ onPaste }: SheetProps) {
  const content = useStatesSheet(useTableResults());
  const getNames = ({ name }: { name: string }) => ({ from: name });
  return (
    <FilteredSheet content={content} getNames={getNames} placeholder="Filter" onPaste={onPaste} />
  );
}

interface FilteredSheetProps<R extends Row> extends Pick<SheetProps, "onPaste"> {
  readonly content: SheetContent<R>;
  readonly getNames: (row: R) => RowNames;
  readonly placeholder: string;
}

function FilteredSheet<R extends Row>({
  content,
  getNames,
  placeholder,
  onPaste,
}: FilteredSheetProps<R>) {
  const { text, rows, setText } = useFilter(content.rows, getNames);
  const canEdit = usePermission("edit");
  const filteredContent = { ...content, rows };
  return (
    <Spreadsheet
      content={canEdit ? filteredContent : toReadOnlyContent(filteredContent)}
      filter={
        <input
          type="text"
          className="field"
          aria-label="Filter"
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      }
      summary={formatSummary(rows.length - 1, content.rows.length - 1, canEdit)}
      onPaste={onPaste}
    />
  );
}

/** Removes the blank row, and the `write` and `toggle` handlers of every column. */
function toReadOnlyContent<R extends Row>(content: SheetContent<R>): SheetContent<R> {
  return {
    ...content,
    rows: content.rows.slice(0, -1),
    columns: content.columns.map(({ write, toggle, ...column }) => column),
  };
}

function formatSummary(visibleCount: number, totalCount: number, canEdit: boolean): string {
  const totalText = pluralize(totalCount, "row");
  if (visibleCount < totalCount) return `${visibleCount.toLocaleString("en")} of ${totalText}`;
  return canEdit ? `${totalText}. Type in the blank row, or paste from a spreadsheet.` : totalText;
}
