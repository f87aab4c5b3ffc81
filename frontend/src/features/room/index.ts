import { LogIn, Users } from "lucide-react";
import { createProjectionCommand } from "@/session/commands/command";
import type { Feature } from "@/session/registry";
import type { Session } from "@/session/session";
import { allowWhileHidden } from "@/session/visibilityGuard";
import { showError } from "@/shared/notification";
import { getHostedRoom, useHostedRoom } from "./hostedRoom";
import { RoomSlot } from "./RoomSlot";

const OPEN_ROOM = {
  label: "Open a room for students to follow",
  icon: Users,
  isEnabled: () => getHostedRoom() === null,
  externalStores: [useHostedRoom],
  run: (session: Session) =>
    import("./presenter").then(({ openRoom }) => openRoom(session)).catch(showError),
};

const feature: Feature = {
  commands: [
    {
      ...OPEN_ROOM,
      id: "open-room",
      group: "Teach",
      permission: "inspect",
    },
    {
      id: "join-room",
      label: "Join a room by its code",
      group: "Teach",
      permission: "inspect",
      icon: LogIn,
      run: () => location.assign("/join"),
    },
    createProjectionCommand({
      ...OPEN_ROOM,
      id: "projection-room",
      after: "projection-what-if",
      shortcuts: ["L"],
    }),
  ],
  slots: { projection: allowWhileHidden(RoomSlot) },
};

export default feature;
