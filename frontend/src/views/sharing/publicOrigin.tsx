/** The origin at which other devices can open links, as reported by the server. */

import { useQuery } from "@tanstack/react-query";
import { api, readResponseBody } from "@/api/client";

/** Falls back to `location.origin` until the server responds. */
export function usePublicOrigin() {
  const { data } = useQuery({
    queryKey: ["site"],
    queryFn: () => readResponseBody(api.GET("/api/site/")),
    // The origin changes when the server's host joins another network.
    staleTime: 0,
  });
  return data ?? { origin: location.origin, reachable: true, loopback_only: false };
}

export function UnreachableWarning() {
  const { reachable, loopback_only: loopbackOnly } = usePublicOrigin();
  if (reachable) return null;
  return (
    <p className="share-warning">
      Others cannot open this link.{" "}
      {loopbackOnly ? (
        <>
          To let them, start MDPboard with <code>--host 0.0.0.0</code>.
        </>
      ) : (
        "Connect this computer to their network."
      )}
    </p>
  );
}
