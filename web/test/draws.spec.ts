// The checks and the profile of shaders, in the page and from JavaScript.

import { readFileSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import type { load as Load } from "../src/module/genplay.d.mts";
import { genplay, needBrowser, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();

const link = (fields: object) => `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

const stripes = (count: number) => `#version 330
out vec4 colour;
void main() {
  float shades[3] = float[](0.0, 0.5, gl_FragCoord.y / 8.0);
  colour = vec4(shades[int(gl_FragCoord.x) % ${count}]);
}`;

test("a fragment shader is checked, debugged from its finding, and profiled", async ({ app, page }) => {
  test.slow();
  const launch = { draw: { size: [8, 8] } };
  await page.goto(
    app.url + link({ source: stripes(4), language: "glsl", panels: ["run", "profile"], launch }),
  );
  const findings = page.getByRole("list", { name: "Findings" });
  await expect(findings).toContainText("pixel (3, 0) reads shades[3]", { timeout: 60_000 });
  await expect(findings).toBeInViewport({ ratio: 0.9 });
  const profile = app.panel("Profile");
  await expect(profile.getByRole("table", { name: "Source lines" })).toContainText("line 5:");
  await expect(profile).toContainText("the pixel shader ran only");

  await findings.getByRole("button", { name: "Debug" }).click();
  await expect(app.panel("Debug")).toContainText("line 5");
  await app.tab("Run").click();
  await app.paste(stripes(3));
  await expect(findings).toHaveText("The checks found no bugs.");
  await page.getByLabel("Checks").uncheck();
  await expect(findings).toHaveCount(0);
});

test("genplay.mjs runs a source as the command does, with a module that is not kept offline", async () => {
  const { load }: { load: typeof Load } = await import(`${root}/dist/site/genplay.mjs`);
  const plain = await load();
  expect(() => plain.run("", {})).toThrow("load({ run: true })");
  expect(readFileSync(`${root}/dist/site/service-worker.js`, "utf8")).not.toContain("module-run");
  const compiler = await load({ run: true, languages: ["glsl"] });

  const race = `define spir_kernel void @race(ptr addrspace(1) %p) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  store i64 %i, ptr addrspace(1) %p
  ret void
}
declare i64 @_Z13get_global_idj(i32)`;
  const launch = { global: [1], args: [{ type: "ulong", count: 1 }] };
  const file = test.info().outputPath("launch.json");
  writeFileSync(file, JSON.stringify(launch));
  const printed = JSON.parse(genplay(race, "run", "-", "--launch", file, "--target", "bmg", "--profile"));
  expect(compiler.run(race, launch, { target: "bmg", profile: true })).toEqual({
    ...printed,
    diagnostics: [],
  });

  const two = { global: [2], args: [{ type: "ulong", data: new BigUint64Array([0n, 2n ** 64n - 1n]) }] };
  const { findings, diagnostics, args } = compiler.run(race, two);
  expect(findings).toMatchObject([{ kind: "race", line: 3 }]);
  expect(diagnostics).toMatchObject([{ severity: "error", line: 3 }]);
  expect(args?.[0]?.data?.[1]).toBe("18446744073709551615");
  expect(compiler.run(race, two, { checks: "none" }).findings).toBeUndefined();
  const floats = { global: [1], args: [{ type: "float", data: [0, 0, Number.NaN, -Infinity, 0.1] }] };
  expect(compiler.run(race, floats).args?.[0]?.data).toEqual([0, 0, "nan", "-inf", Math.fround(0.1)]);

  const drawn = compiler.run(stripes(4), '{"draw": {"size": [4, 1]}}', { language: "glsl" });
  expect(drawn.findings).toMatchObject([{ kind: "out-of-bounds", line: 5 }]);
  expect(drawn.targets?.[0]?.data[4]).toBe(0.5);
  expect(compiler.run("define", launch).diagnostics).toMatchObject([{ severity: "error", line: 1 }]);
  expect(() => compiler.run(race, { global: [1], args: [] })).toThrow(TypeError);
  expect(() => compiler.run(race, launch, { checks: "some" as "all" })).toThrow("the checks are all or none");
});
