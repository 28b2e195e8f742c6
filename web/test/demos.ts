// What the tests of embedded demos and of built docs share.

import { type BrowserContext, expect, type FrameLocator, type Locator } from "@playwright/test";
import { test as base } from "./playground.ts";
import { type Host, hostSite } from "./site.ts";

/** `other` is a second origin, which serves only its overrides. */
export const test = base.extend<{ other: Host }>({
  other: async ({ origins }, use) => {
    const other = await hostSite(null);
    origins.push(other.url);
    await use(other);
    other.close();
  },
});

/** The URLs of all requests from now on that match. */
export function requestsFor(context: BrowserContext, pattern: RegExp): string[] {
  const urls: string[] = [];
  context.on("request", (request) => pattern.test(request.url()) && urls.push(request.url()));
  return urls;
}

export const sourceOf = (demo: Locator | FrameLocator) => demo.getByRole("textbox", { name: "Source" });
export const outputOf = (demo: Locator | FrameLocator) => demo.locator(".listing");

/** Types over the first line that holds some text. */
export async function retype(demo: Locator | FrameLocator, old: string, text: string): Promise<void> {
  const source = sourceOf(demo);
  await source.locator(".cm-line", { hasText: old }).first().click();
  await source.press("End");
  await source.press("Shift+Home");
  await source.page().keyboard.insertText(text);
  await expect(source).toContainText(text.split("\n")[0] ?? "");
}
