import type { SlotName } from "../registry";
import { useSession } from "../session";

/** Renders the components that features have registered for the slot `name`. */
export function Slot({ name }: { readonly name: SlotName }) {
  return useSession().registry.slots.map(({ [name]: Component }, index) => {
    return Component && <Component key={index} />;
  });
}
