import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import gallery from "../examples/gallery.json" with { type: "json" };
import { expectAccessibleInBothThemes, needBrowser, type Playground, test } from "./playground.ts";

needBrowser();

const link = (fields: object) => `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;
const field = (app: Playground, name: string) => app.panel("Run").getByRole("textbox", { name });
const changed = (app: Playground, name: string) => app.page.getByRole("table", { name }).locator("mark");
const pressRun = (app: Playground) => app.page.getByRole("button", { name: "Run", exact: true }).click();

/** Adds %n to each element, until it is no longer negative. */
const climb = `define spir_kernel void @climb(ptr addrspace(1) %xs, i32 %n) {
entry:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %xs, i64 %i
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(1) %p
  %y = add i32 %x, %n
  store volatile i32 %y, ptr addrspace(1) %p
  %more = icmp slt i32 %y, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare i64 @_Z13get_global_idj(i32)
`;
const climbing = (data: number[], n: number) =>
  link({
    source: climb,
    panels: ["assembly", "run"],
    launch: {
      global: [data.length],
      args: [
        { type: "int", data },
        { type: "int", value: n },
      ],
    },
  });

test("the runner is fetched once, by the first run, and every example changes something", async ({
  app,
  page,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => /runner.*wasm/.test(request.url()) && fetched.push(request.url()));
  await app.open();
  expect(fetched).toEqual([]);
  // Those in OpenCL C would wait for clang.
  const kernels = gallery.filter(
    ({ language, launch }) => language !== "opencl" && language !== "glsl" && !launch?.draw,
  );
  for (const { title } of kernels) {
    await app.choose("Examples", title);
    await app.settled();
    await pressRun(app);
    await expect(app.panel("Run").locator("mark").first(), title).toBeVisible();
    await expect(page.locator(".problem"), title).toHaveCount(0);
    await expect(page.getByRole("list", { name: "Findings" }), title).toHaveText("The checks found no bugs.");
  }
  expect(fetched).toHaveLength(1);
});

test("counts show divergence, and leave with the code that they are about", async ({ app }) => {
  await app.open(climbing([-3, 5, 5, 5, 5, 5, 5, 5], 1));
  await app.picker("SIMD").selectOption("8");
  await app.settled();
  await pressRun(app);
  await expect(changed(app, "xs")).toHaveText(["0", "6", "6", "6", "6", "6", "6", "6"]);
  // Eight channels, then one, then one: 10 of 24.
  await expect(app.panel("Assembly").locator(".executed", { hasText: "3×42%" }).first()).toBeVisible();
  await app.button("Close Run").click();
  await app.picker("SIMD").selectOption("16");
  await expect(app.panel("Assembly").locator(".executed")).toHaveCount(0);
});

test("a launch survives edits, a reload and a link", async ({ app, page }) => {
  await app.open(link({ source: climb, panels: ["run"] }));
  await field(app, "Global size").fill("2");
  await field(app, "Values of xs").fill("10, 20, ...");
  await field(app, "Value of n").fill("3");
  await field(app, "Value of n").press("Enter");
  await expect(changed(app, "xs")).toHaveText(["13", "23"]);
  await app.paste(climb.replace("add i32", "mul i32").replace("@climb", "@scale"));
  await expect(changed(app, "xs")).toHaveText(["30", "60"]);

  await app.paste(climb.replace("i32 %n)", "i32 %n, float %extra)"));
  await expect(field(app, "Value of extra")).toHaveValue("2");
  await expect(field(app, "Global size")).toHaveValue("2");
  await app.paste(climb);
  await page.reload();
  await expect(field(app, "Value of n")).toHaveValue("3");

  const url = await app.share();
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(url);
  await pressRun(app);
  await expect(changed(app, "xs")).toHaveText(["13", "23"]);
});

test("a fault shows its instruction and leads to its line; a wrong field says why", async ({ app }) => {
  await app.open(climbing([1, 2], 1));
  await field(app, "Global size").fill("3");
  await pressRun(app);
  const fault = app.button(/line 7: fault: out of bounds.*send/s);
  await fault.click();
  await expect(app.panel("Editor").locator(".tie-lit")).toContainText("load volatile");
  await expect(app.panel("Assembly").locator(".faulted")).toHaveCount(1);

  await field(app, "Values of xs").fill("1.5");
  await expect(field(app, "Values of xs")).toHaveAccessibleDescription(/1.5 is not a whole number/);
  await expect(fault).toBeHidden();
});

test("an endless run can be cancelled, and the next one works", async ({ app }) => {
  await app.open(climbing([-1], 1));
  await pressRun(app);
  await expect(changed(app, "xs")).toHaveText(["0"]);
  await field(app, "Value of n").fill("0");
  await app.paste(`${climb}\nnonsense`);
  await expect(app.panel("Editor").locator(".problem")).toBeVisible();
  await app.button("Cancel").click();
  await expect(app.panel("Run").getByRole("status")).toHaveText("Cancelled.");
  await field(app, "Value of n").fill("8");
  await pressRun(app);
  await expect(changed(app, "xs")).toHaveText(["7"]);
});

test("a runner that cannot be fetched says so, and is tried again", async ({ app, page }) => {
  await page.route(/runner.*wasm/, (route) => route.abort(), { times: 1 });
  await app.open(climbing([1], 1));
  await pressRun(app);
  await expect(app.panel("Run").getByRole("alert")).toContainText("could not be loaded");
  await pressRun(app);
  await expect(changed(app, "xs")).toHaveText(["2"]);
});

test("axe finds nothing in a run or the options in either theme", async ({ app, page }) => {
  await app.open("#example=branch");
  await pressRun(app);
  await expect(changed(app, "debts").first()).toBeVisible();
  await app.button("Options").click();
  await expectAccessibleInBothThemes(page);
});

/** Writes the complement of each pixel. */
const invert = `define spir_kernel void @invert(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %x = trunc i64 %i to i32
  %a = call <4 x float> @_Z11read_imagef14ocl_image1d_roi(ptr addrspace(1) %in, i32 %x)
  %b = fsub <4 x float> <float 1.0, float 1.0, float 1.0, float 1.0>, %a
  call void @_Z12write_imagef14ocl_image1d_woiDv4_f(ptr addrspace(1) %out, i32 %x, <4 x float> %b)
  ret void
}
`;

test("an image is shown as a picture, which follows its values", async ({ app }) => {
  await app.open(link({ source: invert, panels: ["run"] }));
  await pressRun(app);
  const corner = (name: string) =>
    app.page
      .getByRole("img", { name: `Picture of ${name}` })
      .evaluate((canvas: HTMLCanvasElement) => [
        ...(canvas.getContext("2d")?.getImageData(1, 0, 1, 1).data ?? []),
      ]);
  await field(app, "Values of in").fill("1, 0, 0, 1, 1, 0.2, 1, 1");
  await expect.poll(() => corner("in")).toEqual([255, 51, 255, 255]);
  expect(await corner("out")).toEqual([0, 204, 0, 255]);
});
