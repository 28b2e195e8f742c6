import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect, type Locator } from "@playwright/test";
import { expectAccessibleInBothThemes, needBrowser, type Playground, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();

const link = (fields: object) => `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

/** Triples the odd values. */
const triple = `define spir_kernel void @triple(ptr addrspace(1) %xs) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %xs, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %odd = trunc i32 %x to i1
  br i1 %odd, label %write, label %done
write:
  %tripled = mul i32 %x, 3
  store i32 %tripled, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
declare i64 @_Z13get_global_idj(i32)`;

const launchOn = (count: number) => ({
  global: [64],
  local: [32],
  args: [{ type: "int", data: Array.from({ length: count }, (_, i) => 100 + i) }],
});

/** The debugger in a panel or a demo. */
function debuggerIn(host: Locator) {
  const table = host.getByRole("table", { name: "Channels" });
  return {
    status: host.locator(".debug-status"),
    waits: host.locator(".debug-waits"),
    step: host.getByRole("textbox", { name: "Step" }),
    picked: table.locator("thead [data-picked]"),
    cell: (row: string | RegExp, channel: number) =>
      table.getByRole("row", { name: row }).first().getByRole("cell").nth(channel),
    idle: () => expect(host.locator(".debugger[aria-busy]")).toHaveAttribute("aria-busy", "false"),
  };
}

const currentIn = (app: Playground, panel: string) => app.panel(panel).locator(".debug-current");

test("a link opens paused, and the keyboard steps, breaks and comes back", async ({ app, page }) => {
  await app.open(link({ source: triple, simd: 16, launch: launchOn(64), pause: "line:8" }));
  const panel = app.panel("Debug");
  const { status, waits, step, cell, idle } = debuggerIn(panel);
  await expect(status).toContainText(/line 8.*mul.*thread 0 of work-group \[0\]/);
  await expect(waits).toContainText("0, 2, 4, 6, 8, 10, 12, 14 until");
  await expect(cell("src0", 1)).toHaveClass("read");
  await expect(cell("dst", 1)).toHaveText("303");
  await expect(cell("%x", 2)).toHaveText("102");
  await expect(cell("%tripled", 0)).toHaveText("not yet");
  await expect(currentIn(app, "Editor")).toContainText("%tripled =");
  await expect(currentIn(app, "Assembly")).toContainText("mul");
  await expectAccessibleInBothThemes(page);

  const paused = await step.inputValue();
  await app.button("Next line").focus();
  await page.keyboard.press("n");
  await expect(status).toContainText("line 9");
  await expect(cell("%tripled", 3)).toHaveText("309");
  await page.keyboard.press("Shift+N");
  await expect(step).toHaveValue(paused);
  for (const key of ["i", "i", "Shift+I"]) await page.keyboard.press(key);
  await idle();
  await expect(step).toHaveValue(String(Number(paused) + 1));

  // The function keys work from the editor, and a breakpoint follows its line through an edit.
  await app.line("Editor", "%tripled =").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("F7");
  await expect(status).toContainText(/line 8.*thread 1 of work-group \[0\]/);
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(status).toContainText(/line 9.*mul.*thread 1/);
  await page.keyboard.press("F7");
  await expect(status).toContainText(/line 9.*mul.*thread 0 of work-group \[1\]/);
  await app.line("Assembly", "goto").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("Shift+F7");
  await expect(status).toContainText(/goto.*thread 0 of work-group \[1\]/);
  await panel.getByRole("textbox", { name: "Thread" }).press("ArrowUp");
  await expect(status).toContainText(/goto.*thread 1 of work-group \[1\]/);

  await panel.getByRole("button", { name: "Registers" }).click();
  await expect(panel.getByRole("table", { name: "Registers" })).toContainText("148149150");
  await panel.getByRole("button", { name: "Memory" }).click();
  await expect(panel.getByRole("table", { name: "xs" }).getByRole("row").last()).toContainText("148149150");

  const reached = await step.inputValue();
  const other = await page.context().newPage();
  await other.goto(await app.share());
  await expect(other.getByRole("textbox", { name: "Step" })).toHaveValue(reached);
});

test("an element, a fault and a finding each lead to where they happened", async ({ app, page }) => {
  await app.open(link({ source: triple, simd: 16, launch: launchOn(50), panels: ["run", "assembly"] }));
  const { status, picked, cell } = debuggerIn(app.panel("Debug"));
  const run = app.panel("Run");
  await run.getByRole("button", { name: "Run", exact: true }).click();
  await run.getByRole("cell", { name: "405" }).click();
  await expect(status).toContainText(/line 9.*thread 0 of work-group \[1\]/);
  await expect(picked).toHaveText("35");
  await expect(cell("stores", 3)).toHaveText("405");
  await expect(currentIn(app, "Assembly")).toBeInViewport();

  await app.tab("Run").click();
  await run.getByRole("table", { name: "xs" }).focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(picked).toHaveText("1");
  await expect(app.panel("Debug").locator(".debug-scroller")).toBeFocused();

  await app.tab("Run").click();
  await run.getByRole("button", { name: "Debug the fault" }).click();
  await expect(app.panel("Debug").getByRole("alert")).toContainText(
    "out of bounds: read of 4 bytes at offset 200",
  );

  await app.tab("Run").click();
  await run
    .getByRole("list", { name: "Findings" })
    .getByRole("button", { name: "Debug", exact: true })
    .first()
    .click();
  await expect(picked).toHaveText("50");
  await expect(status).toContainText("line 4");

  // The kernel changes while the debugger is out of view.
  await app.tab("Run").click();
  await app.paste(
    triple.replace("%tripled = mul i32 %x, 3", "%y = xor i32 %x, 1024\n%tripled = udiv i32 %y, 3"),
  );
  await run.getByRole("cell", { name: "390", exact: true }).click();
  await expect(picked).toHaveText("47");
  await expect(cell("stores", 15)).toHaveText("390");
});

test("a race in a loop leads to its pass, and the arguments have rows", async ({ app }) => {
  const source = `@first = internal addrspace(3) global [8 x i32] undef
@second = internal addrspace(3) global [16 x i32] undef
define spir_kernel void @late(i32 %n) {
entry:
  %me = call i64 @_Z12get_local_idj(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %isLate = icmp eq i32 %i, 4
  %index = select i1 %isLate, i64 7, i64 %me
  %p = getelementptr i32, ptr addrspace(3) @second, i64 %index
  %id = trunc i64 %me to i32
  %hundreds = mul i32 %i, 100
  %value = add i32 %hundreds, %id
  store volatile i32 %value, ptr addrspace(3) %p
  %next = add i32 %i, 1
  %goOn = icmp slt i32 %next, %n
  br i1 %goOn, label %loop, label %done
done:
  store volatile i32 0, ptr addrspace(3) @first
  ret void
}
declare i64 @_Z12get_local_idj(i32)`;
  const launch = { global: [16], args: [{ type: "int", value: 6 }] };
  await app.open(link({ source, simd: 16, launch, panels: ["run", "assembly"] }));
  const run = app.panel("Run");
  await run.getByRole("button", { name: "Run", exact: true }).click();
  await run.getByRole("button", { name: "Debug", exact: true }).click();
  const { picked, cell } = debuggerIn(app.panel("Debug"));
  await expect(picked).toHaveText("1");
  await expect(cell("stores", 1)).toHaveText("401");
  await expect(app.panel("Debug").getByRole("row", { name: "arg n 6" })).toHaveCount(1);
});

test("an endless loop can be stepped through, and a launch that is refused says why", async ({ app }) => {
  const source = triple.replace("br label %done", "br label %write");
  await app.open(link({ source, simd: 16, launch: launchOn(64), pause: "999999999999" }));
  const panel = app.panel("Debug");
  const { status, step } = debuggerIn(panel);
  await expect(panel.getByRole("alert")).toContainText("this loop never ends");
  await step.fill("2,000");
  await step.press("Enter");
  await expect(step).toHaveValue("2000");
  await expect(status).toContainText("thread 0 of work-group [0]");

  await app.open(link({ source: triple, launch: { ...launchOn(64), local: [48] }, pause: "0" }));
  await expect(panel).toContainText("Nothing ran:");
  await expect(currentIn(app, "Editor")).toHaveCount(0);
});

test("a pixel leads to its thread and channel, with the variables of GLSL", async ({ app, page }) => {
  const source = `#version 330
out vec4 colour;
void main() {
  vec2 at = floor(gl_FragCoord.xy);
  float sum = at.x + 10.0 * at.y;
  colour = vec4(sqrt(sum) / 25.0);
}`;
  await app.open(link({ source, language: "glsl", panels: ["run", "assembly"] }));
  await expect(app.panel("Run").locator(".run-results")).toHaveAttribute("aria-busy", "false");
  await page.getByRole("img", { name: /^Picture of/ }).focus();
  for (const key of ["ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  const panel = app.panel("Debug");
  const { status, picked } = debuggerIn(panel);
  await expect(picked).toHaveText("1,3");
  await expect(status).toContainText("of triangle");
  await panel.getByRole("checkbox", { name: "Only this" }).check();
  await page.keyboard.press("c");
  await expect(panel.getByRole("row", { name: "line 5 sum" }).locator("[data-picked]")).toHaveText("31");
});

test("OpenCL C has its variables, and its demo in the manual comes alive", async ({ app, page }) => {
  test.slow();
  const manual = readFileSync(`${root}/docs/debugger.md`, "utf8");
  const [, launch = "", source] = /```opencl demo .*launch=(.*)\n([^`]*)```/.exec(manual) ?? [];
  const fields = { source, language: "opencl", target: "bmg", simd: 16, launch: JSON.parse(launch) };
  await page.goto(app.url + link({ ...fields, pause: "line:7" }));
  // From 3 and from 7 it takes 7 and 16 steps to get to 1.
  const { cell } = debuggerIn(app.panel("Debug"));
  await expect(cell(/line 4 count/, 6)).toHaveText("16", { timeout: 120_000 });
  await expect(cell(/line 4 count/, 2)).toHaveText("7");

  await page.goto(`${app.url}docs/tour.html`);
  const demo = page.locator('gen-play[pause="line:9"]');
  const { status, waits } = debuggerIn(demo);
  await expect(waits).toContainText("0, 2–3, 6–7, 9–11, 13–15 until");
  const still = await status.textContent();
  await demo.getByRole("button", { name: "Step through it" }).click();
  await expect(demo.getByRole("button", { name: "Next instruction" })).toBeVisible();
  const live = demo.locator(".debugger[aria-busy]");
  await expect(live.locator(".debug-status")).toHaveText(still ?? "");
  await demo.getByRole("button", { name: "Next line" }).click();
  await expect(live.locator(".debug-waits")).toContainText("Parkednone");
});
