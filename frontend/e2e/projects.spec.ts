import { expect } from "@playwright/test";

import { button, expectAccessible, expectReadableOnPhone, test } from "./fixtures";

const PROJECT = 'acme/<img src=x onerror="throw 1">&a=b';

test("a project's history charts each figure and marks its steps", async ({ page }) => {
  const me = (await (await page.request.get("/api/v1/auth/me")).json()) as { csrf_token: string };
  const post = (path: string, data: object) =>
    page.request.post(path, { data, headers: { "X-CSRF-Token": me.csrf_token }, failOnStatusCode: true });

  const job = { algorithms: ["hight"], implementations: ["portable"], boards: ["pxa255"], samples: 2 };
  // Linking decryption too makes the flash grow, and leaves encryption's cycles alone.
  const commits = { aaaaaaa1: ["encrypt"], bbbbbbb2: ["encrypt", "decrypt"], ccccccc3: ["encrypt"] };
  for (const [commit, operations] of Object.entries(commits)) {
    const submitted = await post("/api/v1/jobs", {
      ...job,
      operations,
      project: PROJECT,
      branch: "main",
      commit,
    });
    const path = submitted.headers().location ?? "";
    await page.request.get(`${path}?wait=120`, { timeout: 0 });
    await post(`${path}/gate`, { baseline: { branch: "main" } });
  }

  await page.goto("/projects");
  await expect(page.getByRole("link", { name: PROJECT })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: PROJECT }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(PROJECT);
  await expect(page.getByRole("img", { name: /^Encrypt.*: 0 steps in 3 commits/ })).toBeVisible();
  const flash = page.getByRole("img", { name: /^Flash.*: 2 steps in 3 commits/ });
  const regression = flash.locator('path[fill="#d55e00"]');
  await regression.hover();
  await expect(flash).toContainText(/bbbbbbb.*\+[\d,]+ B/);
  await expectAccessible(page);

  await page.getByLabel("Metric").selectOption("Flash");
  await expect(page.getByRole("table", { name: "Table of steps" }).getByRole("row")).toHaveText([
    /Commit/,
    /ccccccc.*−[\d,]+ B.*improved.*passed/,
    /bbbbbbb.*\+[\d,]+ B.*regressed.*failed/,
  ]);
  await regression.click();
  await expect(page).toHaveURL(/\/runs\/\d+$/);

  // A branch's first commit has no step, but it has a verdict and a cost.
  const first = await post("/api/v1/jobs", { ...job, project: PROJECT, branch: "dev", commit: "ddddddd4" });
  const path = first.headers().location ?? "";
  await page.request.get(`${path}?wait=120`, { timeout: 0 });
  await post(`${path}/gate`, { baseline: { branch: "main" }, budget: [{ ram: 1 }] });
  await page.goBack();
  await page.getByLabel("Branch").selectOption("dev");
  await expect(page.getByRole("table", { name: "Table of commits" }).getByRole("row")).toHaveText([
    /Commit/,
    /ddddddd.*failed.*main at ccccccc3.*\+[\d,]+ B \([\d.]+%\) Flash.*over budget/,
  ]);
  await expectReadableOnPhone(page, page.getByText("over budget"));
  await page.getByRole("link", { name: "ddddddd" }).click();
  await expect(page.getByRole("status", { name: "State of the job" })).toContainText("gate failed");
  const gate = page.getByRole("region", { name: "Gate", exact: true });
  await expect(gate.getByRole("row", { name: /Flash/ })).toContainText(/\+[\d,]+ B.*regressed/);
  await expectAccessible(page);
  await expectReadableOnPhone(page, gate.getByRole("row", { name: /Flash/ }));
  await expectReadableOnPhone(page, page.getByRole("table", { name: "Runs" }).getByText("passed"));

  // The server takes the re-run, but its answer is lost. The retry opens that same job.
  let made = 0;
  await page.route(
    "**/rerun",
    async (route) => {
      made = ((await (await route.fetch()).json()) as { id: number }).id;
      await route.abort();
    },
    { times: 1 },
  );
  await button(page, "Re-run").click();
  await expect(page.getByText("The server does not answer.")).toBeVisible();
  await button(page, "Re-run").click();
  await expect(page.getByText("A re-run of job")).toBeVisible();
  await expect(page).toHaveURL(new RegExp(`/jobs/${made}$`));
});
