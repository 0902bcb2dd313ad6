/**
 * What a Playwright user would write in place of `pelorus navigate`, knowing the sample application's form.
 * It prints the status and address of each URL.
 *
 * Usage: job.mjs [--sign-in] [--session FILE] [--jobs N] URL...
 */
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

const { values: options, positionals: urls } = parseArgs({
  allowPositionals: true,
  options: { "sign-in": { type: "boolean" }, session: { type: "string" }, jobs: { type: "string", default: "1" } },
});

/** @param {import("playwright-core").Page} page */
async function signIn(page) {
  const url = urls.shift() ?? "";
  await page.goto(url);
  await page.getByLabel("Email").fill(process.env.PELORUS_USERNAME ?? "");
  await page.getByLabel("Password").fill(process.env.PELORUS_PASSWORD ?? "");
  const response = page.waitForResponse(url);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(url);
  console.log((await response).status(), page.url());
}

/** @param {import("playwright-core").Page} page */
async function probeTheRest(page) {
  for (let url = urls.shift(); url; url = urls.shift()) {
    const response = await page.goto(url);
    console.log(response?.status(), page.url());
  }
}

const browser = await chromium.launch({ executablePath: process.env.PELORUS_BROWSER });
const context = await browser.newContext();
const first = await context.newPage();
if (options["sign-in"]) await signIn(first);
const others = Array.from({ length: Number(options.jobs) - 1 }, () => context.newPage().then(probeTheRest));
await Promise.all([probeTheRest(first), ...others]);
if (options.session) await context.storageState({ path: options.session });
await browser.close();
