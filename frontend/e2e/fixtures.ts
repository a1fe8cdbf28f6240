import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, expect, type Locator, type Page, test as base } from "@playwright/test";

export const CIPHERBED = fileURLToPath(new URL("../../.venv/bin/cipherbed", import.meta.url));

interface Shared {
  /** The sign-in link of a `cipherbed up` that starts with no data, and whose results are public. */
  link: string;
  /** The cookies that the link gave. */
  admin: Awaited<ReturnType<BrowserContext["storageState"]>>;
}

/** Its `page` is signed in as the admin, and fails the test on an uncaught error or a breach of the CSP. */
export const test = base.extend<object, Shared>({
  link: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const folder = mkdtempSync(join(tmpdir(), "cipherbed-e2e-"));
      // Under root, PostgreSQL runs as another user, who must be able to pass through.
      chmodSync(folder, 0o711);
      const server = spawn(CIPHERBED, ["up", "--port", "0", "--data", join(folder, "data"), "--no-starter"], {
        env: { ...process.env, CIPHERBED_PUBLIC_RESULTS: "true" },
      });
      const ended = once(server, "exit");
      let said = "";
      try {
        await provide(
          await new Promise<string>((resolve, reject) => {
            for (const stream of [server.stdout, server.stderr]) {
              stream.on("data", (chunk: Buffer) => {
                said += chunk.toString();
                const link = /(http:\/\/\S+\/sign-in#token=\S+)\s/.exec(said)?.[1];
                if (link) resolve(link);
              });
            }
            ended.then(() => reject(new Error(`cipherbed up ended:\n${said}`)), reject);
          }),
        );
      } finally {
        server.kill("SIGINT");
        await ended;
        rmSync(folder, { recursive: true, force: true });
      }
    },
    { scope: "worker", timeout: 180_000 },
  ],
  admin: [
    async ({ browser, link }, provide) => {
      const context = await browser.newContext({ storageState: undefined, baseURL: undefined });
      const page = await context.newPage();
      await page.goto(link);
      await expect(page.getByRole("heading", { name: "Compare" })).toBeVisible();
      expect(page.url()).not.toContain("token");
      const state = await context.storageState();
      await context.close();
      await provide(state);
    },
    { scope: "worker" },
  ],
  baseURL: ({ link }, provide) => provide(new URL(link).origin),
  storageState: ({ admin }, provide) => provide(admin),
  page: async ({ page, context }, provide) => {
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) errors.push(message.text());
    });
    await provide(page);
    expect(errors).toEqual([]);
  },
});

export async function expectAccessible(page: Page) {
  await expect(page.locator(".mantine-Skeleton-root")).toHaveCount(0);
  // With no frames to look into, the legacy mode checks the same and spares a second page.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary ?? ""}`),
      ),
    )
    .toEqual([]);
}

/** At a phone's width, all of it is in view with no sideways scrolling. */
export async function expectReadableOnPhone(page: Page, part: Locator) {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 375, height: 700 });
  const { left, right } = await part.evaluate(
    (element) => element.getBoundingClientRect().toJSON() as DOMRect,
  );
  expect(left).toBeGreaterThanOrEqual(0);
  expect(right).toBeLessThanOrEqual(375);
  if (before) await page.setViewportSize(before);
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export async function choose(page: Page, field: string, option: string) {
  await page.getByRole("textbox", { name: field, exact: true }).focus();
  await page.keyboard.press("ArrowDown");
  await page.getByRole("option", { name: option, exact: true }).click();
  await page.keyboard.press("Escape");
}
