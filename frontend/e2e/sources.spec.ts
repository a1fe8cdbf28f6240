import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { choose, CIPHERBED, expectAccessible, test } from "./fixtures";

test("a dropped archive is run, marked unverified, published and replaced", async ({ page }, info) => {
  const folder = info.outputPath("my toy");
  execFileSync(CIPHERBED, ["new", folder]);
  execFileSync("tar", ["czf", `${folder}.tgz`, "-C", folder, "."]);
  const drop = async (name: string, bytes: number[]) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, bytes] as const,
    );
    await page.getByRole("group", { name: "Upload a source" }).dispatchEvent("drop", { dataTransfer });
  };

  await page.goto("/new");
  await drop("<b>notes.zip", [1, 2, 3]);
  await expect(page.getByRole("alert")).toContainText("<b>notes.zip is not a zip or a tar.gz");
  await drop("toy.tgz", [...readFileSync(`${folder}.tgz`)]);
  await expect(page.getByText("my-toy: Cipherbed block cipher, 2 files")).toBeVisible();
  await page.getByRole("checkbox", { name: "Host" }).check();
  await choose(page, "Optimisation", "-O3");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Submit 1 run" }).click();
  await expect(page.getByRole("row", { name: /my-toy 128-bit source -O3/ })).toContainText(
    /passed\s+unverified/,
  );

  await page.getByRole("link", { name: "Sources" }).click();
  const uploaded = page.waitForResponse((reply) => reply.request().method() === "POST" && reply.ok());
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await uploaded;
  const row = page.getByRole("row", { name: /^my-toy/ });
  await row.getByRole("button", { name: "Publish" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await expect(row).toHaveCount(1);
  await expect(row).toContainText("published");
  await expectAccessible(page);
  await row.getByRole("link", { name: "Run" }).click();
  await expect(page.getByLabel("It implements")).toContainText("A new algorithm, my-toy");

  appendFileSync(`${folder}/${readdirSync(folder).find((name) => name.endsWith(".c")) ?? ""}`, "/* two */\n");
  await page.getByRole("link", { name: "Sources" }).click();
  await expect(row).toContainText("1 version");
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(row).toContainText("2 versions");
  await row.getByRole("link", { name: "my-toy" }).click();
  const older = page
    .getByRole("table", { name: "Versions" })
    .getByRole("row")
    .filter({ hasText: "1 passed" });
  await older.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("This deletes 1 job with 1 run.");
  await expectAccessible(page);
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("1 version by admin")).toBeVisible();
});

test("a job with a profile shows each function's cycles", async ({ page }) => {
  await page.goto("/new");
  await choose(page, "Algorithms", "SHA-256");
  await page.getByRole("checkbox", { name: "Arduino Uno" }).check();
  await choose(page, "Implementations", "portable");
  await page.getByRole("checkbox", { name: "Profile" }).check();
  await page.getByRole("button", { name: "Submit 1 run" }).click();
  const row = page.getByRole("row").filter({ hasText: "Arduino Uno" });
  await expect(row).toContainText("passed");
  await row.getByRole("link").click();
  await expect(page.getByRole("table", { name: "Profile" })).toContainText(/cb_sha_256_update[\d,]+[\d.]+%/);
  await expectAccessible(page);
});

test("a library with its own interface gets a manifest in the browser", async ({ page }, info) => {
  const folder = info.outputPath("plain-lib");
  mkdirSync(folder);
  writeFileSync(
    `${folder}/mix.h`,
    `struct mix { unsigned char key[16]; };
     void mix_set_key(struct mix *state, const unsigned char *key);
     void mix_encrypt(struct mix *state, unsigned char *block);`,
  );
  writeFileSync(
    `${folder}/mix.c`,
    `#include "mix.h"
     void mix_set_key(struct mix *s, const unsigned char *key) { for (int i = 0; i < 16; i++) s->key[i] = key[i]; }
     void mix_encrypt(struct mix *s, unsigned char *block) { for (int i = 0; i < 16; i++) block[i] += s->key[i]; }`,
  );

  await page.goto("/new");
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(page.getByRole("alert")).toContainText("none of the interfaces");
  await page.getByRole("button", { name: "Write a manifest for it" }).click();
  await page.getByLabel("The code implements").selectOption({ label: "A new block cipher" });
  await page.getByRole("button", { name: "Draft from the headers" }).click();
  const manifest = page.getByLabel("cipherbed.toml");
  await expect(manifest).toHaveValue(/encrypt = "mix_encrypt\(ctx, data\)"/);
  const drafted = `version = "2.1"\n${await manifest.inputValue()}`;

  const editor = page.getByRole("group", { name: "Manifest" });
  await page.getByLabel("Check it on").selectOption("host");
  await manifest.fill(drafted.replace("data", "blok"));
  await editor.getByRole("button", { name: "Check", exact: true }).click();
  await expect(page.getByLabel("The compiler's answer")).toContainText(/cipherbed.toml:10:.*blok/);
  await expectAccessible(page);
  await page.screenshot({ path: info.outputPath("editor.png"), fullPage: true });
  await manifest.fill(drafted);
  await editor.getByRole("button", { name: "Check", exact: true }).click();
  await expect(editor).toContainText(/passed.*plain-lib 2\.1/);
  await page.getByRole("button", { name: "Use it in this job" }).click();
  await expect(page.getByText("plain-lib 2.1: Adapted block cipher")).toBeVisible();
});
