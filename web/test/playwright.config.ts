import { defineConfig } from "@playwright/test";
import { chromiumPath, launchOptions, root } from "./site.ts";

export default defineConfig({
  outputDir: `${root}/test-results`,
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { ...launchOptions, executablePath: chromiumPath },
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
  },
});
