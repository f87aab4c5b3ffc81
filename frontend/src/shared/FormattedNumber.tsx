import {
  formatDecimal,
  formatQuantity,
  getCommonStyle,
  type NumberStyle,
  type Quantity,
} from "./numbers";
import { usePreferences } from "./preferences";

const MAX_TOOLTIP_LENGTH = 200;

interface Props {
  quantity: Quantity | undefined;
  /** The quantities displayed with this one, which are all formatted in the same style. */
  column?: ReadonlyMap<string, Quantity>;
  /** Overrides the preferred style. */
  style?: NumberStyle;
}

/**
 * A computed number in the preferred style. The tooltip has the other form: fraction or decimal.
 */
export function FormattedNumber({ quantity, column, style }: Props) {
  const preferredStyle = usePreferences((preferences) => preferences.numbers);
  if (!quantity) return null;
  const text = formatQuantity(
    quantity,
    style ?? getCommonStyle(column?.values() ?? [], preferredStyle),
  );
  const tooltip = text.includes("/")
    ? formatDecimal(quantity.value, 6, quantity.exact)
    : (quantity.exact ?? String(quantity.value));
  return <span title={tooltip.length > MAX_TOOLTIP_LENGTH ? undefined : tooltip}>{text}</span>;
}
