interface Limits {
  /** How long a job may run once it is outdated. */
  patienceMs: number;
  timeLimitMs: number;
}

/** Waits for a worker's reply to a job, and gives up on a slow job that is outdated. */
export function exchange<Reply>(
  worker: Worker,
  job: object,
  outdated: () => boolean,
  { patienceMs, timeLimitMs }: Limits,
): Promise<Reply | { failure: string } | undefined> {
  const { promise, resolve } = Promise.withResolvers<Reply | { failure: string } | undefined>();
  const watch = setInterval(() => outdated() && resolve(undefined), patienceMs);
  const limit = setTimeout(resolve, timeLimitMs, { failure: `it took over ${timeLimitMs / 1000} seconds` });
  worker.onmessage = (event: MessageEvent<Reply>) => resolve(event.data);
  worker.onerror = (event) => resolve({ failure: event.message || "its worker could not be started" });
  worker.postMessage(job);
  return promise.finally(() => {
    clearInterval(watch);
    clearTimeout(limit);
  });
}
