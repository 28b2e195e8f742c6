import { expect } from "@playwright/test";
import { kernels, needBrowser, Playground, test } from "./playground.ts";

needBrowser();

test("a draft survives a reload, and an example or a link that is then edited", async ({ app, page }) => {
  await app.open("#example=saxpy");
  await app.paste("; first");
  await app.picker("Target").selectOption("skl");
  await page.reload();
  await expect(app.editor).toHaveText("; first");
  await expect(app.picker("Target")).toHaveValue("skl");

  await app.choose("Examples", "Atomics");
  await app.paste("; second");
  await app.open("#src=;%20linked");
  await expect(app.editor).toHaveText("; linked");
  await app.paste("; third");
  for (const text of ["; first", "; second", "; third"]) {
    await app.choose("File", text);
    await expect(app.editor).toHaveText(text);
  }
});

test("a pasted draft comes back with nothing selected", async ({ app, page }) => {
  await app.open();
  await app.paste("; one\n; two");
  await page.reload();
  await app.editor.focus();
  await page.keyboard.type(";");
  await expect(app.editor).toHaveText(";; one; two");
});

test("Back returns from an example to the draft", async ({ app, page }) => {
  await app.open();
  await app.paste("; mine");
  await app.choose("Examples", "Atomics");
  await expect(app.editor).toContainText("atomicrmw");
  await page.goBack();
  await expect(app.editor).toHaveText("; mine");
});

test("two tabs keep their own text", async ({ app, context }) => {
  await app.open();
  await app.paste("; left");
  const other = await new Playground(await context.newPage(), app.url).open();
  await expect(other.editor).toHaveText("; left");
  await other.paste("; right");
  await expect.poll(() => app.page.evaluate(() => localStorage.length)).toBe(2);
  await app.page.reload();
  await other.page.reload();
  await expect(app.editor).toHaveText("; left");
  await expect(other.editor).toHaveText("; right");
});

test("without storage the page works, warns, and asks before it replaces the text", async ({ app, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("forbidden", "SecurityError");
      },
    });
  });
  await app.open();
  await app.paste(kernels);
  await expect(app.panel("Assembly")).toContainText("xor (");
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await app.choose("Examples", "Atomics");
  await asked;
  await expect(app.editor).toContainText("@scramble");

  const warned = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await warned).type()).toBe("beforeunload");
});

test("a draft that does not fit in storage is told of, and stays in the editor", async ({ app, page }) => {
  await app.open();
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {
        // The next is smaller.
      }
    }
  });
  await app.paste(kernels);
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
  await expect(app.editor).toContainText("@scramble");
  await expect(app.panel("Assembly")).toContainText("xor (");
});

test("a file opens the same however it was saved, and a near miss is named", async ({ app, page }) => {
  const text = `; café\n${kernels}`;
  const drop = (bytes: Buffer) => app.drop("k.ll", bytes);
  await app.open();
  for (const bytes of [
    Buffer.from(`\ufeff${text}`),
    Buffer.from(text.replaceAll("\n", "\r")),
    Buffer.from(text.replaceAll("  ", "\t"), "latin1"),
    Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ]) {
    await drop(Buffer.from("BC\xC0\xDE5\x14\0\0", "latin1"));
    await expect(app.button(/this is LLVM bitcode/)).toBeVisible();
    await drop(bytes);
    await expect(app.line("Editor", "; caf")).toHaveText(/^; caf.$/);
    await expect(app.panel("Assembly")).toContainText("xor (");
  }
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array((16 << 20) + 1)], "large.ll"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(page.getByRole("alert")).toContainText("the limit is 16 MiB");
  await expect(app.editor).toContainText("@scramble");
});

test("a file in UTF-16 with CRLF opens, and so does a dropped one", async ({ app, page }) => {
  await app.open();
  const chooser = page.waitForEvent("filechooser");
  await app.choose("File", "Open…");
  const buffer = Buffer.from(`\ufeff${kernels.replaceAll("\n", "\r\n")}`, "utf16le");
  await (await chooser).setFiles({ name: "k.ll", mimeType: "text/plain", buffer });
  await expect(app.panel("Metadata")).toContainText("scramble");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["; dropped"], "d.ll"));
    return transfer;
  });
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.editor).toHaveText("; dropped");
  await app.choose("File", "scramble");
  await expect(app.editor).not.toContainText("dropped");
});
