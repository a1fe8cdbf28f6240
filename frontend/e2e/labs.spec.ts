import { expect } from "@playwright/test";

import { expectAccessible, test } from "./fixtures";

test("an admin adds a lab, and takes a board out of service and back", async ({ page }) => {
  await page.goto("/boards");
  await page.getByLabel("Lab name").fill("barn");
  await page.getByRole("button", { name: "Add lab" }).click();
  await expect(page.getByRole("status").locator("code")).toHaveText(
    /^cipherbed agent join http:\S+ cbl_\w+$/,
  );
  await expect(page.getByRole("region", { name: "Lab barn" })).toContainText("when its agent connects");

  await page.getByRole("region", { name: "Lab barn" }).getByRole("button", { name: "Rename" }).click();
  await page.getByLabel("New name").fill("shed");
  await page.getByRole("button", { name: "Save" }).click();
  const shed = page.getByRole("region", { name: "Lab shed" });
  await shed.getByRole("button", { name: "Retire lab" }).click();
  await expect(page.getByRole("dialog")).toContainText("revokes its tokens");
  await page.getByRole("dialog").getByRole("button", { name: "Retire lab" }).click();
  await expect(shed).toHaveCount(0);
  await page.getByLabel("Retired ones too").click();
  await expect(shed).toContainText("Retired");

  const nano = page.getByRole("row", { name: /^nano/ });
  await expect(nano).toContainText("healthy");
  await nano.getByRole("button").click();
  const details = page.getByRole("dialog", { name: "nano in lab local" });
  await expect(details.getByRole("group", { name: "Log of its last self-test" })).toContainText("avrdude");
  await details.getByLabel("Mode").selectOption("maintenance");
  await details.getByLabel("Note").fill("<i>new cable</i>");
  await details.getByRole("button", { name: "Set mode" }).click();
  await expect(details.getByRole("definition").nth(1)).toHaveText("<i>new cable</i>");
  await expectAccessible(page);

  await page.reload();
  await expect(details.getByLabel("Mode")).toHaveValue("maintenance");
  await details.getByLabel("Mode").selectOption("service");
  await details.getByRole("button", { name: "Set mode" }).click();
  await page.keyboard.press("Escape");
  await expect(nano).not.toContainText("maintenance");
  await expect(nano).toContainText("healthy");
});
