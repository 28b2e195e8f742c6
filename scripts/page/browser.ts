import { type BrowserContextOptions, chromium, type Page } from "@playwright/test";
import { type Host, hostSite, launchOptions } from "../../web/test/site.ts";

/** Opens the built site in Chromium, waits until it has compiled, and hands the page over. */
export async function withPage(
  fragment: string,
  options: BrowserContextOptions,
  use: (page: Page, host: Host) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch(launchOptions);
  const host = await hostSite();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
    await page.goto(host.url + fragment);
    await page.locator(".status-good").waitFor();
    await use(page, host);
  } finally {
    host.close();
    await browser.close();
  }
}
