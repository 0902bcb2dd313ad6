/**
 * What a Playwright user would write in place of `pelorus navigate --crawl` for the Django admin, knowing its form and
 * its pages. It prints a line of JSON for each page, with the errors that the page had.
 *
 * Usage: crawl.mjs --jobs N URL...
 */
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

const { values: options, positionals: urls } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: "string", default: "1" } },
});

/** @param {import("playwright-core").Page} page */
async function probeTheRest(page) {
  /** @type {string[]} */
  let problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("requestfailed", (request) => problems.push(request.url()));
  page.on("response", (response) => response.status() >= 400 && problems.push(response.url()));
  for (let url = urls.shift(); url; url = urls.shift()) {
    problems = [];
    const response = await page.goto(url, { waitUntil: "networkidle" });
    console.log(JSON.stringify({ url: page.url(), status: response?.status(), problems }));
  }
}

const browser = await chromium.launch({ executablePath: process.env.PELORUS_BROWSER });
const context = await browser.newContext();
const first = await context.newPage();
await first.goto(urls[0]);
await first.locator("#id_username").fill(process.env.PELORUS_USERNAME ?? "");
await first.locator("#id_password").fill(process.env.PELORUS_PASSWORD ?? "");
await first.locator("[type=submit]").click();
await first.waitForURL(urls[0]);
const others = Array.from({ length: Number(options.jobs) - 1 }, () => context.newPage().then(probeTheRest));
await Promise.all([probeTheRest(first), ...others]);
await browser.close();
