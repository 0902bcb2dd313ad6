// Opens a URL with a session file, prints the main heading, and writes the session back in Playwright's own words.
import { chromium } from "playwright-core";

const [executablePath, path, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ storageState: path });
const page = await context.newPage();
await page.goto(url);
const heading = page.locator("h1", { hasNotText: "Loading" }).last();
process.stdout.write(await heading.innerText({ timeout: 20000 }));
await context.storageState({ path, indexedDB: true });
await browser.close();
