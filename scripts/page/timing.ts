// What the benchmarks of key presses share.

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;

/** Runs in the page. Resolves with the time from the next key press until the panels have been updated. */
export const timeNextKey = `new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const status = document.querySelector(".status");
    new MutationObserver((_, observer) => {
      if (status.dataset.busy !== "false") return;
      observer.disconnect();
      resolve(performance.now() - timeStamp);
    }).observe(status, { attributeFilter: ["data-busy"] });
  }, { once: true, capture: true });
})`;
