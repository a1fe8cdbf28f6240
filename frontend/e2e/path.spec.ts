import { gzipSync } from "node:zlib";

import { expect, type Page } from "@playwright/test";

import { button, choose, expectAccessible, test } from "./fixtures";

const MARKUP = '<img src=x onerror="throw 1"> & {a|b}';

const jobState = (page: Page) => page.getByRole("status", { name: "State of the job" });
const go = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

// The later tests read what the first one measured.
test.describe.configure({ mode: "serial" });

test("a job from the form is flashed to the Uno and fills the chart", async ({ page, context }) => {
  const chart = await context.newPage();
  const scripts: Promise<Buffer>[] = [];
  chart.on("response", (response) => {
    if (response.request().resourceType() === "script") scripts.push(response.body());
  });
  await chart.goto("/");
  await expect(chart.getByText("No results yet")).toBeVisible();

  await page.goto("/new");
  await page.getByLabel("Arduino Uno").check();
  await button(page, /^\+ Block ciphers/).click();
  await choose(page, "Key bits", "128");
  await expect(page.getByRole("alert")).toContainText(/^Left out.*DESXL/);
  await expect(button(page, /^Submit \d+ runs$/)).toBeEnabled();
  await button(page, "Clear").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("textbox", { name: "Algorithms" }).fill("AES 128");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: "Host" }).check();
  await choose(page, "Implementations", "portable");
  await expect(button(page, "Submit 2 runs")).toBeEnabled();
  await page.getByLabel("Samples").fill("5000");
  await expect(page.getByRole("alert")).toContainText(/1,?000/);
  await expect(button(page, "Submit")).toBeDisabled();
  await page.getByLabel("Samples").fill("4");
  await page.getByLabel("Name", { exact: true }).fill(MARKUP);

  await test.step("the form survives a reload, and Back from an empty one", async () => {
    await page.reload();
    await go(page, "New job");
    await expect(page.getByLabel("Samples")).toHaveValue("");
    await page.goBack();
    await expect(page.getByLabel("Samples")).toHaveValue("4");
  });
  await expect(button(page, "Submit 2 runs")).toBeEnabled();
  await expectAccessible(page);
  await button(page, "Submit 2 runs").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(jobState(page)).toContainText("2 passed");
  const uno = page.getByRole("row").filter({ hasText: "Arduino Uno" });
  await expect(uno).toContainText("passed");
  await expectAccessible(page);
  await uno.getByRole("link").click();

  await expect(page.getByRole("region", { name: "avrdude log" })).toContainText(/bytes of flash verified/);
  await expect(page.getByRole("region", { name: "Build log" })).toContainText("avr-gcc");
  await expect(page.getByRole("region", { name: "Footprint" })).toContainText("of the board's 2,048 B");
  await expect(page.getByRole("table", { name: "Symbols" })).toContainText("cb_aes_");
  const encrypt = page.getByRole("row", { name: /^encrypt/ });
  await expect(encrypt).toContainText("4, all equal");
  await expect(page.getByText("no leak found")).toBeVisible();
  await expect(page.getByRole("list", { name: "Promises" })).toContainText("The calling convention");
  const perByte = await encrypt.getByRole("cell").nth(3).innerText();
  expect(perByte).toMatch(/^[\d,.]+$/);
  await expectAccessible(page);

  await test.step("the chart that was open all along has the figure, which leads to its run", async () => {
    const figure = chart
      .getByRole("table", { name: "Cycles per byte: encrypt" })
      .getByRole("link", { name: `${perByte} portable (so far)`, exact: true });
    await expect(figure).toHaveAttribute("title", /Arduino Uno, simulated/);
    await expect(chart.getByText("Host (measured) is left out: no cycle count.")).toBeVisible();
    const compressed = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
    expect(compressed).toBeLessThan(400_000);
    await expectAccessible(chart);
    await figure.click();
    await expect(chart).toHaveURL(page.url());
  });
});

test("the URL holds the view, also in the dark on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await page.getByLabel("Metric").selectOption("Time");
  await expect(page.getByRole("heading", { name: "Time: encrypt" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await button(page, "Heat map").click();
  await button(page, "Filters").click();
  await page.getByText("More filters").click();
  await choose(page, "Basis", "measured");
  await expect(page).toHaveURL("/?best=true&one_per_cpu=true&metric=time&view=heat&basis=measured");

  await page.reload();
  const table = page.getByRole("table", { name: "Time: encrypt" });
  await expect(table.getByRole("columnheader")).toHaveText([/Algorithm/, /Host measured/]);
  await expect(table.getByRole("cell").first()).toHaveText(/\d [nµm]s$/);
  await expectAccessible(page);
});

test("a running job is cancelled, and the board then passes a re-run", async ({ page }) => {
  await page.goto("/new");
  await choose(page, "Algorithms", "HIGHT-CBC (legacy)");
  await choose(page, "Implementations", "portable");
  await page.getByLabel("Run on").selectOption("local/uno");
  await page.getByLabel("Message bytes").fill("8192");
  await page.getByLabel("Samples").fill("500");
  await button(page, "Submit 1 run").click();
  await expect(page.getByRole("table")).toContainText(/running, \d+%/);
  await button(page, "Cancel job").click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel job" }).click();
  await expect(jobState(page)).toContainText("1 cancelled");

  await go(page, "Jobs");
  await expect(page.getByRole("row")).toHaveCount(3);
  await expectAccessible(page);
  await page.getByRole("link", { name: MARKUP }).click();
  await button(page, "Re-run").click();
  await expect(page.getByText("A re-run of job 1")).toBeVisible();
  await expect(jobState(page)).toContainText("2 passed");

  await go(page, "Boards");
  await expect(page.getByRole("row", { name: /^uno idle/ })).toContainText("simulated");
  await expectAccessible(page);
});

test("an admin issues a token and invites a viewer, who can only read", async ({ page, link, request }) => {
  await page.goto("/account");
  const tokens = page.getByRole("region", { name: "API tokens" });
  await tokens.getByLabel("Token name").fill(MARKUP);
  await tokens.getByRole("button", { name: "Create token" }).click();
  const token = await tokens.getByRole("status").locator("code").innerText();
  const status = async () =>
    (await request.get("/api/v1/jobs", { headers: { Authorization: `Bearer ${token}` } })).status();
  expect(await status()).toBe(200);
  await tokens.getByRole("row").filter({ hasText: MARKUP }).getByRole("button").click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect.poll(status).toBe(401);

  const users = page.getByRole("region", { name: "Users" });
  await users.getByLabel("User name").fill("reader");
  await users.getByLabel("Role", { exact: true }).selectOption("viewer");
  await button(page, "Add user").click();
  const invitation = await users.getByRole("status").locator("code").innerText();
  const maxBoards = users.getByLabel("Most boards for reader");
  for (const typed of ["3", "0", "many", "99999999999"]) {
    await maxBoards.fill(typed);
    await maxBoards.blur();
    if (typed !== "3") await expect(users.getByText("Not saved")).toBeVisible();
    await expect(maxBoards).toHaveValue("3");
    await page.waitForLoadState("networkidle");
  }
  await page.reload();
  await expect(maxBoards).toHaveValue("3");
  await expectAccessible(page);

  await page.context().clearCookies();
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText(/link/);
  await expectAccessible(page);
  await page.goto(invitation);
  await button(page, "reader").click();
  await page.getByRole("menuitem", { name: "Account" }).click();
  await page.getByLabel("New password").fill("ten or more letters");
  await page.getByLabel("Repeat it").fill("ten or more letters");
  await button(page, "Set password").click();
  await expect(page.getByText("The password is set.")).toBeVisible();
  await expect(users).toHaveCount(0);
  await button(page, "reader").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(button(page, "Sign in")).toBeVisible();

  await page.goto("/jobs/1");
  await page.getByLabel("Name").fill("reader");
  await page.getByLabel("Password").fill("a wrong password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/password/);
  await page.getByLabel("Password").fill("ten or more letters");
  await page.keyboard.press("Enter");
  await expect(jobState(page)).toContainText("2 passed");
  await expect(button(page, "Re-run")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "New job" })).toHaveCount(0);
  expect(await page.evaluate(() => [localStorage.length, document.cookie])).toEqual([0, ""]);
});
