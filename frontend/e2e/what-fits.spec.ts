import { expect } from "@playwright/test";

import { button, expectAccessible, test } from "./fixtures";

test("what fits waits for its runs, and its comparison keeps the budgets", async ({ page }) => {
  await page.goto("/fits?board=mega&bytes=48");
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("aead");
  await page.getByLabel("To", { exact: true }).selectOption("hash");
  await expect(page.getByText(/Not yet measured:.*SHA-256/)).toBeVisible();
  const incomplete = page.getByText("This list is not complete.");
  await expect(incomplete).toBeVisible();
  await expectAccessible(page);

  await button(page, /^Queue \d+ missing runs$/).dblclick();
  await expect(page.getByText(/of \d+ runs done, \d+ in the queue/)).toBeVisible();
  // One board takes every hash of the catalogue in turn.
  await expect(incomplete).toHaveCount(0, { timeout: 120_000 });
  const jobs = (await (await page.request.get("/api/v1/jobs")).json()) as { items: { name: string }[] };
  expect(jobs.items.filter(({ name }) => name === "What fits: hash on mega")).toHaveLength(1);
  const fits = page.getByRole("table", { name: "Fits" });
  await expect(fits.getByRole("row", { name: /SHA-256.*128 bits/ })).toHaveCount(2);
  await expect(fits).not.toContainText("SHA-1");

  await page.getByLabel("Time, ms").fill("2");
  await expect(fits.getByRole("row", { name: /SHA-256/ })).toHaveCount(1);
  await page.getByRole("link", { name: "Compare and export" }).click();
  await expect(page.getByText(/Only what fits the Arduino Mega 2560.*at most 2 ms/)).toBeVisible();
  const rows = page.getByRole("rowheader", { name: /SHA-256/ });
  await expect(rows).toHaveText([/avr-fast/]);
  await page.getByLabel("Only what fits the budgets").click();
  await expect(rows).toHaveCount(2);

  await page.goto("/fits?board=mega&purpose=hash&bytes=512&ms=2");
  await expect(page.getByRole("table", { name: "Not timed" })).toContainText("not measured");
  await expect(fits).toHaveCount(0);
  await expectAccessible(page);
});
