import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import { expectAccessibleInBothThemes, genplay, needBrowser, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();

const link = (fields: object) => `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

test("the manual's transpose is tuned as it says", async ({ app, page }) => {
  test.slow();
  const manual = readFileSync(`${root}/docs/tuning.md`, "utf8");
  const demos = [...manual.matchAll(/```opencl demo launch=(.*)\n([^`]*)```/g)];
  const [direct = "", tiled = ""] = demos.map((demo) => demo[2]);
  const launch = JSON.parse(demos[0]?.[1] ?? "");
  const panel = app.panel("Profile");
  const costliest = panel.getByRole("table", { name: "Source lines" }).getByRole("row").nth(1);
  // A thread of 32 channels sends two messages, which look alike.
  const picture = (name: string) => panel.getByRole("img", { name }).first();
  const figure = (name: string) =>
    panel.getByRole("table", { name: "The whole run" }).getByRole("row", { name }).getByRole("cell");

  await page.goto(app.url + link({ source: direct, language: "opencl", panels: ["profile"], launch }));
  await expect(costliest).toContainText(/line 5:.*16 vs 1/, { timeout: 120_000 });
  await expect(picture("16 cache lines, where 1 would do")).toBeVisible();
  await app.button("Pin to compare").click();

  await app.paste(tiled);
  await expect(costliest).toContainText(/line 8:.*3,840/);
  await expect(figure("Cache lines")).toHaveText(["4,352", "512"]);
  // All 16 dwords are in one bank.
  const marks = picture("16 passes, where 1 would do").locator("rect:not(.row)");
  const columns = await marks.evaluateAll((all) => all.map((mark) => mark.getAttribute("x")));
  expect(columns).toEqual(Array(16).fill(columns[0]));
  await expectAccessibleInBothThemes(page);

  await app.paste(tiled.replace("[16][16]", "[16][17]"));
  await expect(figure("Bank conflicts")).toHaveText(["0", "0"]);
  await panel.getByRole("button", { name: "line 8:" }).click();
  await expect(picture("1 pass, the least possible")).toBeVisible();
  const [before = 0, after = 0] = (await figure("Cycles").allTextContents()).map(
    (text) => +text.replace(",", ""),
  );
  expect(before / after).toBeGreaterThan(2.5);
});

/** Squares the first five elements. */
const square = `define spir_kernel void @square(ptr addrspace(1) %xs) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %few = icmp ult i64 %i, 5
  br i1 %few, label %then, label %end
then:
  %p = getelementptr float, ptr addrspace(1) %xs, i64 %i
  %x = load volatile float, ptr addrspace(1) %p
  %y = fmul float %x, %x
  store volatile float %y, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
declare i64 @_Z13get_global_idj(i32)
`;

test("a profile is cancelled, marks divergence, follows the launch, tells of a fault, and takes a binary", async ({
  app,
  page,
}, info) => {
  const fetched: string[] = [];
  page.on("request", (request) => /profile-/.test(request.url()) && fetched.push(request.url()));
  await app.open(link({ source: square, panels: ["assembly"] }));
  expect(fetched).toEqual([]);
  // The first run lasts for as long as the runner is held back.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(/runner-.*\.wasm/, (route) => released.then(() => route.continue()));
  await app.choose("View", "Profile");
  const panel = app.panel("Profile");
  await app.button("Cancel").click();
  await expect(panel.getByRole("status")).toHaveText("Cancelled.");
  release();
  await app.button("Run again").click();
  await expect(panel.getByRole("row", { name: "line 4:" })).toContainText("divergent");
  await expect(panel.getByRole("row", { name: "Flops" })).toHaveText("Flops5");
  await expect(panel.getByRole("img", { name: /flops a cycle/ })).toBeVisible();

  await app.button("Edit the launch").click();
  const form = app.panel("Run");
  await form.getByRole("textbox", { name: "Global size" }).fill("4");
  await app.tab("Profile").click();
  await expect(panel.getByRole("row", { name: "Flops" })).toHaveText("Flops4");
  await expect(panel).not.toContainText("divergent");

  await app.paste(square.replace("%xs, i64 %i", "%xs, i64 -1"));
  await expect(panel).toContainText("A fault ended the run");

  const zebin = info.outputPath("square.bin");
  genplay(square, "compile", "-", "--emit", "zebin", "-o", zebin);
  await app.drop("square.bin", readFileSync(zebin));
  await expect(panel).toContainText("The code without a line");
  await expect(panel.getByRole("row", { name: "Bytes written" })).toHaveText("Bytes written20");
});

/** Copies every stride-th element. */
const gather = (
  stride: number,
) => `define spir_kernel void @gather(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %far = mul i64 %i, ${stride}
  %p = getelementptr float, ptr addrspace(1) %in, i64 %far
  %x = load float, ptr addrspace(1) %p
  %q = getelementptr float, ptr addrspace(1) %out, i64 %i
  store float %x, ptr addrspace(1) %q
  ret void
}
declare i64 @_Z13get_global_idj(i32)
`;

test("a remark stands at its line, and Compare shows the profiles before and after its fix", async ({
  app,
}, info) => {
  const launch = {
    global: [64],
    args: [
      { type: "float", count: 1024 },
      { type: "float", count: 64 },
    ],
  };
  await app.open(link({ source: gather(16), panels: ["remarks", "compare"], launch }));
  const remarks = app.panel("Remarks");
  await expect(remarks.getByRole("listitem")).toHaveText([
    /line 5:.*load from in is not coalesced.*64 bytes apart/,
  ]);
  await expect(app.panel("Editor").locator(".cm-lintRange-info")).toHaveCount(1);

  const compare = app.panel("Compare");
  const lines = compare
    .getByRole("table", { name: "The whole run" })
    .getByRole("row", { name: "Cache lines" });
  const load = (side: string) =>
    compare.getByRole("region", { name: `${side} profile` }).getByRole("row", { name: "line 5:" });
  await compare.getByRole("checkbox", { name: "Profiles" }).check();
  await app.button("Pin this version").click();
  await app.paste(gather(1));
  await expect(lines.getByRole("cell")).toHaveText(["68", "8"]);
  await expect(load("Baseline")).toContainText("16 vs 1");
  await expect(load("Current")).toContainText("1 vs 1");
  await expect(remarks.getByRole("listitem")).toHaveCount(0);

  const zebin = info.outputPath("gather.bin");
  genplay(gather(4), "compile", "-", "--emit", "zebin", "-o", zebin);
  await compare.locator("input[type=file]").setInputFiles(zebin);
  await expect(lines.getByRole("cell")).toHaveText(["20", "8"]);
});
