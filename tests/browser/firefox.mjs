// Follows some steps in the installed Firefox: node firefox.mjs FIREFOX STEPS_AS_JSON
// Playwright can drive only its own build of Firefox, so this uses Puppeteer.

import puppeteer from "puppeteer-core";

const [executablePath, steps] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const find = (selector) => page.waitForSelector(`:root >>> ${selector}`);
  const actions = {
    open: (url) => page.goto(url),
    click: async (selector) => (await find(selector)).click(),
    type: async (selector, text) => (await find(selector)).type(text),
    expect: (...wanted) => page.waitForFunction(hasTexts, { polling: 200 }, ...wanted),
  };
  for (const [action, ...details] of JSON.parse(steps)) {
    console.log(action, ...details);
    await actions[action](...details);
  }
} finally {
  await browser.close();
}

// Runs in the page. Views and the player are inside shadow roots.
function hasTexts(selector, texts) {
  const rootsIn = (root) =>
    root ? [root, ...[...root.querySelectorAll("*")].flatMap((one) => rootsIn(one.shadowRoot))] : [];
  const found = rootsIn(document).flatMap((root) => [...root.querySelectorAll(selector)]);
  return JSON.stringify(found.map((one) => one.textContent.trim())) === JSON.stringify(texts);
}
