/** Commands that are waiting for the server, which the status message names. */

import type { Session } from "./session";
import { defineSlice } from "./slice";

interface Activity {
  readonly message: string;
}

const activitySlice = defineSlice<{ readonly activities: readonly Activity[] }>(() => ({
  activities: [],
}));

/** Displays `message` until `promise` settles, and returns its result. */
export function trackActivity<Result>(
  session: Session,
  message: string,
  promise: Promise<Result>,
): Promise<Result> {
  const activity = { message };
  activitySlice.set(session, ({ activities }) => ({ activities: [...activities, activity] }));
  return promise.finally(() =>
    activitySlice.set(session, ({ activities }) => ({
      activities: activities.filter((other) => other !== activity),
    })),
  );
}

export function useActivityMessage(): string | undefined {
  return activitySlice.useState(({ activities }) => activities.at(-1)?.message);
}
