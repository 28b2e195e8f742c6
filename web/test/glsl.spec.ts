import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import type { load as Load } from "../src/module/genplay.d.mts";
import { retype } from "./demos.ts";
import { expectAccessible, genplay, needBrowser, type Playground, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();

const picture = (app: Playground) => app.panel("Run").getByRole("img", { name: /^Picture of/ });
const field = (app: Playground, name: string) => app.panel("Run").getByRole("textbox", { name });

/** The colours of the top and the bottom left corner, once the picture has its full size. */
async function corners(app: Playground) {
  await expect(app.panel("Run").locator(".run-results")).toHaveAttribute("aria-busy", "false");
  return picture(app).evaluate((canvas: HTMLCanvasElement) =>
    [0, canvas.height - 1].map((y) => [...(canvas.getContext("2d")?.getImageData(0, y, 1, 1).data ?? [])]),
  );
}

const toy = `void mainImage(out vec4 colour, in vec2 pixel) {
  float up = floor(2.0 * pixel.y / iResolution.y);
  float x = pixel.x;
  if (mod(pixel.x, 2.0) > 1.0) while (x < 1e3) x = x * 2.0 + 1.0;
  colour = vec4(up, iTime / 10.0, float(iMouse.x > iResolution.x / 2.0 && x > 0.0), 0.0);
}`;

test("a pasted Shadertoy shader draws upright, with its time, its mouse and its costs", async ({
  app,
  page,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => /glslang-|spirv-/.test(request.url()) && fetched.push(request.url()));
  await app.open();
  expect(fetched).toEqual([]);
  const widths = await page.evaluateHandle(() => {
    const drawn: number[] = [];
    const { putImageData } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.putImageData = function (image: ImageData, x: number, y: number) {
      drawn.push(image.width);
      putImageData.call(this, image, x, y, 0, 0, image.width, image.height);
    };
    return drawn;
  });
  await app.paste(toy);
  await expect(app.picker("Language")).toHaveValue("glsl");
  await expect
    .poll(() => corners(app))
    .toEqual([
      [255, 51, 0, 255],
      [0, 51, 0, 255],
    ]);
  await expect(app.panel("Run").getByText(/of channels on$/)).toBeVisible();
  const sharpening = await widths.jsonValue();
  expect([Number(sharpening[0]) <= 64, sharpening.at(-1)]).toEqual([true, 256]);
  await app.line("Editor", "floor(").hover();
  await expect(
    app
      .line("Assembly", /\brndd\b/)
      .or(app.line("Assembly", /\bmath/))
      .first(),
  ).toHaveClass(/tie/);

  await page.getByRole("slider", { name: "Time" }).fill("10");
  await expect(field(app, "Value of iTime")).toHaveValue("10");
  const box = (await picture(app).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.move(box.x + 10, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 10, box.y + 20, { steps: 3 });
  await page.mouse.up();
  await expect(field(app, "Value of iMouse")).toHaveValue(/^2\d\d 1\d\d -\d+ -1\d\d$/);
  await expect.poll(async () => (await corners(app))[0]).toEqual([255, 255, 255, 255]);
  await expectAccessible(page);

  // Every other pixel waits while its neighbour goes round the loop.
  await page.getByRole("radio", { name: "Divergence" }).check();
  await expect(app.panel("Run").locator("figcaption")).toContainText(/pixels wait for [1-4]\d%/);
  await page.getByRole("radio", { name: "Picture" }).check();
  await page.goto(await app.share());
  await page.reload();
  await expect.poll(async () => (await corners(app))[0]).toEqual([255, 255, 255, 255]);

  await app.button("Show SPIR-V").click();
  await expect(app.line("SPIR-V", "OpEntryPoint Fragment")).toBeVisible();
  await app.paste(toy.replace("= pixel.x", "= pixle.x"));
  await expect(page.locator(".problem")).toHaveText(/3:13: error: 'pixle': undeclared identifier/);
});

test("a file's name picks the stage, and Vulkan's picture has y downwards", async ({ app, page }) => {
  await app.open();
  const source = `#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(float(gl_FragCoord.y > 1.0), 0, 0, 1); }`;
  await app.drop("rows.frag", Buffer.from(source));
  await expect(app.picker("Shader stage")).toHaveValue("fragment");
  await expect
    .poll(() => corners(app))
    .toEqual([
      [0, 0, 0, 255],
      [255, 0, 0, 255],
    ]);
  await app.picker("Shader stage").selectOption("vertex");
  await expect(page.locator(".problem")).toContainText("this is compiled as a vertex shader");
  await app.drop("strip.geom", Buffer.from("void main() {}"));
  await expect(page.locator(".problem")).toContainText("only vertex, fragment and compute shaders");
});

test("a pair's run says whose channels it counts, and Buffers says where a shader's are", async ({ app }) => {
  await app.open("#example=vertex");
  await expect(app.panel("Run").getByText(/75% of channels on in this shader$/)).toBeVisible();
  await app.open("#example=compute&panels=buffers");
  await expect(app.panel("Buffers")).toContainText("are in the Run panel");
});

test("a demo of the manual compiles its GLSL once it is edited", async ({ app, page }) => {
  await page.goto(`${app.url}docs/glsl.html`);
  const demo = page.locator("gen-play").first();
  await demo.getByRole("button", { name: "Edit" }).click();
  await retype(demo, "gl_FragColor", "gl_FragColor = vec4(uv, 0.375, 1.0);");
  await expect(demo).toContainText("0.375:f");
});

test("genplay.mjs, with the page's glslang, gives the layouts and the errors of the command's", async () => {
  const { load }: { load: typeof Load } = await import(`${root}/dist/site/genplay.mjs`);
  const plain = await load();
  expect(() => plain.compile("", { language: "glsl" })).toThrow('load({ languages: ["glsl"] })');
  const compiler = await load({ languages: ["glsl"] });
  const cases = (name: string) =>
    readFileSync(`${root}/core/glsl/testdata/${name}`, "utf8")
      .split(/^-- .* --\n/m)
      .slice(1);
  for (const text of cases("pixels.txtar")) {
    const native = JSON.parse(genplay(text, "compile", "-", "-x", "glsl", "--emit", "json"));
    const report = compiler.compile(text, { language: "glsl" });
    expect([report.diagnostics, report.layout], text).toEqual([[], native.layout]);
  }
  for (const text of cases("errors.txtar")) {
    const [, place, words = ""] = /^\/\/ (\d+:\d+): (.*)/.exec(text) ?? [];
    const [{ line = 0, column = 0, message = "", note = "" } = {}] = compiler.compile(text, {
      language: "glsl",
    }).diagnostics;
    expect([`${line}:${column}`, `${message} ${note}`]).toEqual([place, expect.stringContaining(words)]);
  }
  expect(() => compiler.compile("", { language: "glsl", shaderStage: "pixel" as "auto" })).toThrow(
    "no shader stage named",
  );
});
