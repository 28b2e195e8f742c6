import type { Compiler } from "../compiler/client.ts";

/**
 * Installs the service worker once the compiler has arrived, and leaves it a copy so that the two don't
 * both download it. The HTTP cache is no help: in a private window it takes no file of that size.
 */
export function keepForOffline(compiler: Compiler): void {
  compiler.onResponse = async (response) => {
    try {
      if (!navigator.serviceWorker.controller) {
        const copy = response.clone();
        // The worker takes this name for an old release's, and deletes it.
        const handOver = await caches.open(`genplay ${new URL(".", location.href)} first visit`);
        await handOver.put(response.url, copy);
      }
      await navigator.serviceWorker.register("service-worker.js");
    } catch {
      // Plain HTTP and some private windows have no service workers. The page then works online only.
    }
  };
}
