// Measures a step of the debugger, in runs of over a million instructions. Each sample is one real key press, and lasts
// until the panel has been laid out for the new step. The CPU time is that of all the browser's processes, which
// unlike the wait does not grow on a busy machine.

import { deflateRawSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { withPage } from "./browser.ts";

const warmUps = 5;
const samples = 40;

/** Each round, every work-item hands its value to its neighbour through local memory. */
const source = `@tile = internal addrspace(3) global [1024 x i32] undef
define spir_kernel void @rounds(ptr addrspace(1) %out, i32 %rounds) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %me = call i64 @_Z12get_local_idj(i32 0)
  %you = xor i64 %me, 33
  %mine = getelementptr i32, ptr addrspace(3) @tile, i64 %me
  %yours = getelementptr i32, ptr addrspace(3) @tile, i64 %you
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %seed = trunc i64 %id to i32
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  store i32 %x, ptr addrspace(3) %mine
  call void @_Z7barrierj(i32 1)
  %got = load i32, ptr addrspace(3) %yours
  call void @_Z7barrierj(i32 1)
  %scaled = mul i32 %got, 31
  %mixed = xor i32 %scaled, %round
  store i32 %mixed, ptr addrspace(1) %p
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  ret void
}
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32) convergent`;

const launches = [
  { title: "one work-group of 32 threads", global: 1024, local: 1024, rounds: 2000 },
  { title: "4,096 work-groups, on 1 MiB", global: 1 << 18, local: 64, rounds: 6 },
];

/** Runs in the page. Resolves with the time from the next key press until the panel has its answer. */
const timeNextKey = `new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const panel = document.querySelector(".debugger");
    new MutationObserver((_, observer) => {
      if (panel.ariaBusy === "true") return;
      observer.disconnect();
      panel.getBoundingClientRect();
      resolve(performance.now() - timeStamp);
    }).observe(panel, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true });
})`;

async function measure(page: Page, title: string, key: string): Promise<void> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const cpuMs = async () => {
    const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
  const times: number[] = [];
  let cpuBefore = 0;
  for (let i = 0; i < warmUps + samples; i++) {
    if (i === warmUps) cpuBefore = await cpuMs();
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press(key);
    times.push(await page.evaluate<number>("timing"));
  }
  const cpu = ((await cpuMs()) - cpuBefore) / samples;
  const sorted = times.slice(warmUps).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(samples * share)]?.toFixed(0);
  console.log(`  ${title}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, ${cpu.toFixed(0)} ms of CPU`);
}

for (const { title, global, local, rounds } of launches) {
  const args = [
    { type: "int", count: global },
    { type: "int", value: rounds },
  ];
  const fields = {
    source,
    target: "bmg",
    simd: 32,
    pause: "900000",
    launch: { global: [global], local: [local], args },
  };
  const fragment = `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;
  await withPage(fragment, { serviceWorkers: "block" }, async (page) => {
    page.setDefaultTimeout(120_000);
    await page.getByRole("rowheader", { name: "%mixed" }).waitFor();
    const last = await page.locator("label", { hasText: "Step" }).getAttribute("title");
    console.log(`Key press to the next moment, in ${title} (steps ${last?.toLowerCase()})`);
    await page.getByRole("button", { name: "Next instruction" }).focus();
    await measure(page, "next instruction", "i");
    await measure(page, "previous instruction", "Shift+I");
    await measure(page, "next line", "n");
    await measure(page, "previous line", "Shift+N");
  });
}
