import type { AppStore } from "./state.ts";

/** Installs the service worker once the compiler has arrived, so that the two don't both download it. */
export function keepForOffline(store: AppStore): void {
  const unsubscribe = store.subscribe(async () => {
    if (store.state.progress < 1) return;
    unsubscribe();
    try {
      await navigator.serviceWorker.register("service-worker.js");
    } catch {
      // Plain HTTP and some private windows have no service workers. The page then works online only.
    }
  });
}
