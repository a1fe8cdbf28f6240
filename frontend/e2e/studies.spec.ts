import { expect } from "@playwright/test";

import { expectAccessible, test } from "./fixtures";

const TITLE = '<img src=x onerror="throw 1">';
const OWN = `version = 1
title = '${TITLE}'
cited_as = "Me"
citation = "Me, unpublished."
platforms.uno.board = "uno"
quick = { algorithms = "xtea", boards = "uno", operations = "encrypt", samples = 1 }

[[tables]]
name = "Table 1"
title = "Times"
algorithm = "xtea"
columns = [
  { label = "Encryption", operation = "encrypt", metric = "us" },
  { label = "Flash", metric = "flash", no_ratio = "With the core." },
]
rows = [{ label = "XTEA", values = [1.50, 2000] }]

[[conclusions]]
claim = "XTEA takes a microsecond."
checks = [{ label = "Time", algorithm = "xtea", operation = "encrypt", metric = "us", below = 2 }]
`;

test("a paper's tables are laid out, and the URL keeps which one", async ({ page }) => {
  await page.goto("/studies");
  await expect(page.getByRole("link", { name: /^Open (?!a study)/ })).toHaveCount(5);
  await expectAccessible(page);
  await page.getByRole("link", { name: /Stream ciphers/ }).click();
  await page.getByRole("tab", { name: "Table 5" }).click();
  await page.reload();
  await expect(page.getByRole("row", { name: /Rabbit 128\/64, one state/ })).toContainText("89.18 [87.60]");
  await expect(page.getByRole("region", { name: /^Table 5/ })).toContainText("with TinyOS");
  await expectAccessible(page);
});

test("one click runs a study, and its figures and conclusions come in", async ({ page }) => {
  const open = (text: string) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.goto("/own-study");
  await open(OWN.replace("samples", "sampels"));
  await expect(page.getByRole("alert")).toContainText("Did you mean samples?");
  await open(OWN);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(TITLE);
  const conclusions = page.getByRole("region", { name: "Conclusions" });
  await expect(conclusions).toContainText("no data");
  await expect(conclusions).toContainText("It waits for: xtea 128-bit portable.");

  // The server makes the job, but its first answer is lost.
  await page.route("**/own-study/run", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const run = page.getByRole("button", { name: "Run quick: 1 run" });
  await run.click();
  await expect(page.getByRole("alert")).toBeVisible();
  const answered = page.waitForResponse("**/own-study/run");
  await run.click();
  await answered;
  await expect(conclusions).toContainText("does not hold");
  const jobs = (await (await page.request.get("/api/v1/jobs")).json()) as { items: { name: string }[] };
  expect(jobs.items.filter(({ name }) => name.startsWith("Study mine"))).toHaveLength(1);
  const ours = page.getByRole("row", { name: /^ours/ });
  await expect(ours.getByRole("cell")).toHaveText([/×$/, /^[\d,]+$/]);
  await expectAccessible(page);
  await ours.getByRole("link").first().click();
  await expect(page).toHaveURL(/\/runs\/\d+$/);
  await page.goBack();
  await expect(conclusions).toContainText("does not hold");
});
