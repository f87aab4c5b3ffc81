/**
 * Returns a function that runs `task` on its latest input, one run at a time. A newer input waits
 * up to `gracePeriodMs` for the current run, so that a slider yields a stream of results, and then
 * aborts it.
 */
export function createLatestRunner<Input>(
  task: (input: Input, signal: AbortSignal) => Promise<void>,
  gracePeriodMs: number,
): (input: Input) => void {
  let activeController: AbortController | undefined;
  let queued: { input: Input } | undefined;
  let isInGracePeriod = false;

  function startTask(input: Input) {
    activeController?.abort();
    const controller = new AbortController();
    activeController = controller;
    queued = undefined;
    isInGracePeriod = true;
    const endGracePeriod = () => {
      if (activeController !== controller) return;
      isInGracePeriod = false;
      if (queued) startTask(queued.input);
    };
    setTimeout(endGracePeriod, gracePeriodMs);
    task(input, controller.signal).finally(endGracePeriod);
  }

  return (input) => {
    if (isInGracePeriod) queued = { input };
    else startTask(input);
  };
}
