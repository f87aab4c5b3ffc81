import "./runs.css";
import { Name } from "@/scene/Name";

interface Props {
  runs: readonly { readonly name: string; readonly summary: string }[] | undefined;
}

/** The name and one-sentence summary of each compared run. */
export function SummaryList({ runs = [] }: Props) {
  return (
    <dl className="run-outcomes">
      {runs.map(({ name, summary }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Name name={summary} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
