import "./app.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { queryClient } from "@/api/client";
import { SessionContext } from "@/session/session";
import type { Route } from "./routes";

export function App({ session, page }: Route) {
  return (
    <QueryClientProvider client={queryClient}>
      <SessionContext value={session}>{page}</SessionContext>
    </QueryClientProvider>
  );
}
