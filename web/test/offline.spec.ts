// Deploys, and hosts that fail. recovery.spec.ts has the offline copy of a single release.

import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename, dirname, join } from "node:path";
import { chromium, expect, type Page } from "@playwright/test";
import { buildServiceWorker } from "../../scripts/site/offline.ts";
import { needBrowser, Playground, test } from "./playground.ts";
import { chromiumPath, launchOptions, root } from "./site.ts";

needBrowser();

const built = join(root, "dist/site");
const filesOf = (site: string) => readdirSync(site, { recursive: true, encoding: "utf8" });

/** Makes another build of the site, in which the manual and every asset differ, but not clang's wasm. */
async function nextRelease(): Promise<string> {
  const site = test.info().outputPath("next");
  cpSync(built, site, { recursive: true });
  const hashed = filesOf(site).filter((name) => /^assets\/|^clang\/.*\.js$/.test(name));
  const renamed = (name: string) => name.replace(/\.\w+$/, "next$&");
  const mention = new RegExp(hashed.map((name) => basename(name)).join("|"), "g");
  for (const name of filesOf(site).filter((name) => /\.(html|css|m?js)$/.test(name))) {
    const text = readFileSync(join(site, name), "utf8");
    writeFileSync(join(site, name), text.replace(mention, renamed).replace("</h1>", " (next)</h1>"));
  }
  for (const name of hashed) renameSync(join(site, name), join(site, dirname(name), renamed(basename(name))));
  await buildServiceWorker(site);
  return site;
}

/** The paths of all files in the offline copies. */
function keptFiles(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const requests = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return requests.flat().map(({ url }) => new URL(url).pathname);
  });
}

async function expectKept(page: Page, site: string, pattern: RegExp): Promise<void> {
  const lacking = async () => {
    const kept = await keptFiles(page);
    // That module is only genplay.mjs's.
    const files = filesOf(site).filter((name) => !name.startsWith("assets/module-run-"));
    return files.filter((name) => pattern.test(name) && !kept.some((path) => path.endsWith(name)));
  };
  await expect.poll(lacking).toEqual([]);
}

async function openControlled(app: Playground): Promise<void> {
  await app.open();
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function expectToRun(app: Playground): Promise<void> {
  await app.button(/^Run$/).first().click();
  await expect(app.panel("Run")).toContainText("of channels on");
}

const askedToReload = /genplay has been updated\. Reload the page/;

test("after an update, all that worked offline still does", async ({ host }, info) => {
  const inProfile = async (visit: (app: Playground) => Promise<void>) => {
    const context = await chromium.launchPersistentContext(info.outputPath("profile"), {
      ...launchOptions,
      executablePath: chromiumPath,
      serviceWorkers: "allow",
    });
    await visit(new Playground(await context.newPage(), host.url)).finally(() => context.close());
  };
  // OLD_SITE names a released site, to update from that.
  const old = process.env.OLD_SITE ?? built;
  const next = await nextRelease();
  host.directory = old;
  await inProfile(async (app) => {
    await openControlled(app);
    await app.page.reload();
    // This is how the front ends get kept, without the seconds that clang takes to start.
    const frontEnds = filesOf(old).filter((name) =>
      /^clang\/.*\.(js|packed)$|spirv-.*wasm$|glslang-/.test(name),
    );
    await app.page.evaluate(
      (names) => Promise.all(names.map(async (name) => (await fetch(name)).blob())),
      frontEnds,
    );
    await expectKept(app.page, old, /\.(wasm|packed|html)$/);
  });

  host.directory = next;
  host.sent.length = 0;
  await inProfile(async (app) => {
    await app.open();
    await expect(app.page.locator("script[src]")).toHaveAttribute("src", /next\.js$/);
    await expectKept(app.page, next, /next\.(wasm|js)$/);
    const isInstalled = () =>
      app.page.evaluate(async () => !(await navigator.serviceWorker.ready).installing);
    await expect.poll(isInstalled).toBe(true);
    await expect(app.page.getByText(askedToReload)).toBeHidden();
  });
  const clangBytes = 20e6;
  expect(host.sent.filter((body) => body.length > clangBytes && body[0] === 0x1f)).toHaveLength(0);

  host.close();
  await inProfile(async (app) => {
    await app.open("#example=saxpy");
    await expect(app.page.locator("script[src]")).toHaveAttribute("src", /next\.js$/);
    // With the old copy gone, what follows can only come from the new one.
    await expect.poll(() => app.page.evaluate(() => caches.keys())).toHaveLength(1);
    await expectToRun(app);
    await app.page.goto(`${app.url}docs/tour.html`);
    await expect(app.page.getByRole("heading", { level: 1 })).toContainText("(next)");
    await app.page.keyboard.press("/");
    await app.page.keyboard.type("scoreboard");
    await expect(app.page.getByRole("option").first()).toContainText(/scoreboard/i);
    await app.page.goto(`${app.url}#example=blur`);
    await expect(app.panel("Assembly")).toContainText("blur", { timeout: 120_000 });
    await app.page.goto(`${app.url}#example=spirv`);
    await expect(app.panel("Assembly")).toContainText("divide");
    await app.page.goto(`${app.url}#example=compute`);
    await expect(app.panel("Run")).toContainText("32 changed");
  });
});

test("a tab that outlives a deploy says to reload", async ({ app, page, host }) => {
  await app.open("#example=saxpy");
  host.directory = await nextRelease();
  await app.button(/^Run$/).first().click();
  await expect(app.panel("Run")).toContainText(askedToReload);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(page.getByText(/Reload the page for the new release/)).toBeVisible();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("an old tab keeps its copy, and so does an update that is cut short", async ({
    app,
    page,
    host,
    context,
  }) => {
    await openControlled(app);
    await page.goto(`${app.url}docs/index.html`);
    await app.open("#example=saxpy");
    await expectKept(page, built, /(compiler|runner)-.*\.wasm$|\.html$/);
    const next = await nextRelease();
    const update = () =>
      page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const worker = registration.installing;
        while (worker && !/activated|redundant/.test(worker.state)) {
          await new Promise((resolve) => worker.addEventListener("statechange", resolve));
        }
        return worker?.state;
      });
    host.directory = next;
    host.overrides.set(filesOf(next).find((name) => name.startsWith("assets/runner-")) ?? "", null);
    expect(await update()).toBe("redundant");
    host.overrides.clear();
    expect(await update()).toBe("activated");
    await expect(page.getByText(askedToReload)).toBeVisible();

    await new Playground(await context.newPage(), app.url).open();
    await expectToRun(app);
  });

  test("a host that fails or hangs gives way to the copy", async ({ app, page, host }) => {
    await openControlled(app);
    const badGateway = (response: ServerResponse) => response.writeHead(502).end("Bad gateway");
    host.fault = badGateway;
    await page.goto(`${app.url}docs/tour.html`);
    await expect(page.getByRole("heading")).toHaveText("This page is not available offline");
    host.fault = undefined;
    await page.getByRole("link", { name: "Try again" }).click();
    // The Profile panel is kept with the runner, which it needs.
    await expectKept(
      page,
      built,
      /\.(html|css|js)$(?<!service-worker\.js|^clang.*|^assets\/(profile|debug|glslang)-.*)/,
    );

    const stall = (response: ServerResponse) => response.writeHead(200).write("<!doctype html>");
    for (const fault of [badGateway, stall]) {
      host.fault = fault;
      await page.goto(`${app.url}docs/hosting.html`);
      await expect(app.button("Search")).toBeVisible();
    }
    host.fault = () => {};
    await app.open();
    await expect(page.getByText(/Compiled in/)).toBeVisible();
  });
});
