import { type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useRef } from "react";

/**
 * `useMutation`, whose `mutate` does nothing while a call is pending. Checking `isPending` is not
 * enough, since the second click of a fast double click precedes the next render.
 */
export function useSingleMutation<Result, Variables = void>(
  options: UseMutationOptions<Result, Error, Variables>,
) {
  const mutation = useMutation(options);
  const isRunning = useRef(false);
  function mutate(variables: Variables): void {
    if (isRunning.current) return;
    isRunning.current = true;
    Promise.allSettled([mutation.mutateAsync(variables)]).then(() => {
      isRunning.current = false;
    });
  }
  return { ...mutation, mutate };
}
