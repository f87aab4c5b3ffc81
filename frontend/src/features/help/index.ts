import { CircleHelp, Search } from "lucide-react";
import { lazy } from "react";
import { withPermission } from "@/session/commands/command";
import { openDialog } from "@/session/dialogs";
import type { Feature } from "@/session/registry";
import { allowWhileHidden } from "@/session/visibilityGuard";

const feature: Feature = {
  commands: withPermission("inspect", [
    {
      id: "palette",
      label: "Find a command or state",
      group: "Help",
      icon: Search,
      shortcuts: ["Mod+K"],
      run: (session) => openDialog(session, "palette"),
    },
    {
      id: "help",
      label: "Help and shortcuts",
      group: "Help",
      icon: CircleHelp,
      shortcuts: ["?"],
      run: (session) => openDialog(session, "help"),
    },
  ]),
  dialogs: {
    palette: allowWhileHidden(lazy(() => import("./CommandPalette"))),
    help: allowWhileHidden(lazy(() => import("./HelpDialog"))),
  },
};

export default feature;
