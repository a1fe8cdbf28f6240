import { readFileSync } from "node:fs";

import { expect, type Page } from "@playwright/test";

import { button, expectAccessible, test } from "./fixtures";

const OURS = "algorithm=rabbit,rc4,salsa20&implementation=portable";

const table = (page: Page, name: string) => page.getByRole("table", { name });
const names = (page: Page, title: string) => table(page, title).getByRole("rowheader");
const number = (text: string) => Number(text.replaceAll(",", ""));

async function exported(page: Page, format: string): Promise<string> {
  await button(page, "Export").click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: format }).click();
  return readFileSync(await (await saving).path(), "utf8");
}

// The later tests read what the first one measured.
test.describe.configure({ mode: "serial" });

test("missing runs are queued with a click, and fill the view", async ({ page }) => {
  await page.goto(`/?${OURS}&board=uno,pxa255&bytes=16,256`);
  await expect(page.getByText("No result matches these filters")).toBeVisible();
  // The router gives a class to a link to the page that is open, which must not cost it its colour.
  await expect(page.getByRole("link", { name: "Clear the filters" })).toHaveCSS("color", "rgb(24, 100, 171)");
  await button(page, "Queue 8 missing runs").click();
  const figures = table(page, "Cycles per byte: encrypt").getByRole("cell").getByRole("link");
  await expect(figures).toHaveCount(16);
  await expect(button(page, /^Queue/)).toHaveCount(0);
});

test("an unfair comparison says why and can be mended, and its URL holds it", async ({ page }) => {
  await page.goto(`/?${OURS}`);
  const warnings = page.getByRole("list", { name: "Why this comparison may be unfair" });
  await expect(warnings.getByRole("listitem")).toHaveText([/Keys of 128 and 256 bits/, /Different bases/]);
  await expect(names(page, "Cycles per byte").filter({ hasText: "RC4" })).toContainText("broken");
  await expectAccessible(page);
  await button(page, "Only 128-bit").click();
  await button(page, "Only simulated").click();
  await page.getByLabel("Metric").selectOption("Energy (estimate)");
  await page.getByText("Log", { exact: true }).click();
  await expect(page).toHaveURL(`/?${OURS}&key_bits=128&basis=simulated&metric=energy&scale=log`);

  await page.reload();
  await expect(table(page, "Energy (estimate)").getByRole("cell")).toHaveText([/[µm]J/, /[µm]J/, /[µm]J/]);
  await expect(page.getByText("Arduino Uno: 5 V, 10.4 mA")).toBeVisible();
  await expect(page.getByRole("radio", { name: "Log" })).toBeChecked();
  await expect(warnings).toHaveCount(0);

  await page.goto("/?view=pie");
  await expect(page.getByRole("alert")).toContainText("view: must be 'bars'");
});

test("each view", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`/?${OURS}&key_bits=128&view=heat&board=uno,pxa255`);
  await expect(page.locator("td[data-shaded]")).toHaveCount(6);
  await expectAccessible(page);

  await button(page, "Table").click();
  await button(page, "Algorithm").click();
  await expect(names(page, "Cycles per byte")).toHaveText([/Rabbit/, /RC4/, /Salsa20/]);
  await button(page, "RAM").first().press("Enter");
  await expect(names(page, "Cycles per byte").last()).toContainText("RC4");
  await button(page, "RAM").first().press("Enter");
  await expect(names(page, "Cycles per byte").first()).toContainText("RC4");

  await button(page, "Setup").click();
  const rabbit = table(page, "Cycles with setup")
    .getByRole("row", { name: /Rabbit/ })
    .getByRole("cell")
    .getByRole("link");
  const told = (await rabbit.getAttribute("title")) ?? "";
  const [total, ...parts] = ["Cycles", "Key setup", "IV setup", "Encrypt"].map((name) =>
    number(new RegExp(`^${name}: ([\\d,]+)$`, "m").exec(told)?.[1] ?? ""),
  );
  expect(parts.every((part) => part > 0) && parts.reduce((sum, part) => sum + part)).toBe(total);

  await button(page, "Slow-down").click();
  await expect(page.getByText(/Arduino Uno \(simulated\) takes [\d.]+× the cycles of PXA255/)).toBeVisible();
  await page.getByLabel("Against board").selectOption("uno");
  await expect(table(page, "Slow-down against Arduino Uno").getByRole("cell").first()).toHaveText(/^0\.\d+×/);

  await button(page, "Samples").click();
  await expect(page.getByRole("list", { name: "Samples" }).getByRole("listitem")).toHaveCount(3);
  await expect(page.getByRole("img", { name: /^16 at [\d,]+$/ }).first()).toBeVisible();
  await expectAccessible(page);

  await button(page, "By length").click();
  await expect(page.getByRole("img", { name: /by message length/ }).getByText("256 B")).toBeVisible();
  await expect(page.getByText(/^Best so far: .* at 16 B/)).toBeVisible();
  await expect(page.getByText(/The best may be among those that have no result yet/)).toBeVisible();
  await expectAccessible(page);

  await page.goto("/?algorithm=salsa20&view=sweep");
  await expect(table(page, "by key bits").getByRole("columnheader")).toHaveText(["Algorithm", "128", "256"]);

  await page.goto(`/?${OURS}&view=pareto`);
  const first = await table(page, "On the front").getByRole("link").first().innerText();
  await page
    .getByRole("img", { name: /against RAM/ })
    .getByText(first)
    .first()
    .click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(`${first.toLowerCase()} `);
  await expect(page).toHaveURL(/\/runs\/\d+$/);
});

test("exports and a permalink hold the page's figures, and visitors can read them", async ({ page }) => {
  await page.goto(`/?${OURS}&board=uno&key_bits=128&metric=cycles`);
  const cells = table(page, "Cycles: encrypt").getByRole("cell");
  await expect(cells).toHaveCount(3);
  const figures = (await cells.allInnerTexts()).map((text) => text.trim());

  const [head = [], ...lines] = (await exported(page, "CSV"))
    .trim()
    .split("\r\n")
    .map((line) => line.replace(/"[^"]*"/g, "").split(","));
  expect(lines.map((line) => Number(line[head.indexOf("Cycles [cycles]")]))).toEqual(figures.map(number));
  expect(lines[0]?.[head.indexOf("image_digest")]).toMatch(/^[0-9a-f]{64}$/);

  await button(page, "Permalink").click();
  await expect(page.getByText("These figures never change.")).toBeVisible();
  await expect(button(page, "Copy the link")).toBeVisible();
  await page.context().clearCookies();
  // As over plain HTTP, where there is no clipboard.
  await page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await page.reload();
  await expect(cells).toHaveText(figures);
  await expect(button(page, "Copy the link")).toHaveCount(0);
  const latex = await exported(page, "LaTeX");
  for (const text of [page.url(), "avr-gcc", ...figures.map((figure) => `& ${figure} \\\\`)])
    expect(latex).toContain(text);

  await page.getByRole("link", { name: "See today's" }).click();
  await expect(page.getByRole("heading", { name: "Compare" })).toBeVisible();
  await expect(button(page, "Permalink")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Jobs" })).toHaveCount(0);
  const opening = page.context().waitForEvent("page");
  await cells
    .first()
    .getByRole("link")
    .click({ modifiers: ["Control"] });
  await (await opening).close();
  await cells.first().getByRole("link").click();
  await expect(page.getByRole("region", { name: "Provenance" })).toBeVisible();
  await button(page, "Sign in").click();
  await button(page, "Back to the results").click();
  await expect(page.getByRole("region", { name: "Provenance" })).toBeVisible();

  await page.route("**/api/v1/site", (route) => route.fulfill({ json: { public_results: false } }));
  await page.reload();
  await expect(page.getByLabel("Password")).toBeVisible();
});

test("what fits, on a phone, leads to an algorithm's page", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto("/fits?purpose=encrypt&bytes=256&rank=ram");
  const fits = table(page, "Fits");
  const rabbit = fits.getByRole("row", { name: /Rabbit/ });
  const ram = number((await rabbit.getByRole("cell").nth(3).innerText()).split(" ")[0] ?? "");
  await expect(fits).not.toContainText("RC4");
  await page.getByLabel("Include broken").check();
  await expect(fits).toContainText("RC4");

  await page.getByLabel("RAM, bytes").fill("2k");
  await expect(page.getByText("A whole number above 0")).toBeVisible();
  await page.getByLabel("RAM, bytes").fill(String(ram - 7));
  const missed = table(page, "Near misses").getByRole("row", { name: /Rabbit/ });
  await expect(missed).toContainText("7 B of RAM");
  await expect(page).toHaveURL(new RegExp(`ram=${ram - 7}`));
  await expectAccessible(page);

  await missed.getByRole("link", { name: "Rabbit" }).click();
  await expect(table(page, "Best results").getByRole("row", { name: /^RAM/ })).toContainText(`${ram} B`);
  await expect(table(page, "Timing leaks")).toContainText("no leak found");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Algorithms" }).click();
  await page.getByLabel("Search").fill("rivest");
  await expect(table(page, "Stream ciphers").getByRole("link")).toHaveText(["RC4"]);
  await expectAccessible(page);
});
