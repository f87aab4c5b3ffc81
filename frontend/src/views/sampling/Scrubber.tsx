import "./sampling.css";
import { Slider } from "@/session/controls/Slider";
import { useSession } from "@/session/session";
import { showSweep } from "@/session/stepping";
import { useView } from "@/session/view/view";
import { pluralize } from "@/shared/pluralize";

interface Props {
  /** The unit of `lastPosition`: "step" or "episode". */
  unit: string;
  lastPosition: number;
}

/** A slider that seeks within the run, and the current position. */
export function Scrubber({ unit, lastPosition }: Props) {
  const session = useSession();
  const sweep = useView((view) => view.sweep);
  const position = Math.min(sweep ?? 0, lastPosition);
  return (
    <div className="scrubber">
      <Slider
        label={`Current ${unit}`}
        range={{ min: 0, max: lastPosition, step: 1 }}
        value={position}
        onChange={(_hundredths, newPosition) => showSweep(session, newPosition)}
      />
      <span className="muted">
        {sweep === null
          ? pluralize(lastPosition, unit)
          : `${position.toLocaleString("en")} of ${lastPosition.toLocaleString("en")}`}
      </span>
    </div>
  );
}
