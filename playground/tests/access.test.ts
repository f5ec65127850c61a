import assert from "node:assert/strict";
import axe from "axe-core";
import { scenario, type Tab } from "./tab.ts";

async function audit({ page }: Tab) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
  assert.equal(await page.evaluate("document.documentElement.scrollWidth - innerWidth"), 0);
}

for (const colorScheme of ["light", "dark"] as const) {
  const play = async (tab: Tab) => {
    await tab.visit("#example=types");
    await tab.sees(".value");
    await tab.sees(".report");
    await audit(tab);
    for (const name of ["Open", "Lessons", "Share", "Help", "Functions"]) {
      await tab.click(name);
      if (name === "Functions") await tab.page.keyboard.type("cidr");
      await audit(tab);
      await tab.click("Close");
    }
    await tab.visit("#lesson=8&step=6");
    await tab.sees(".tree");
    await audit(tab);
  };
  scenario(`axe finds nothing in ${colorScheme}`, play, { colorScheme });
}

const onPhone = async (tab: Tab) => {
  await tab.visit();
  await tab.sees(".value");
  await audit(tab);
  await tab.click("Console");
  assert.equal(await tab.answer("local.size"), '"large"');
  await audit(tab);
};
scenario("a phone shows one pane at a time", onPhone, {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
});

scenario("Tab goes all the way round, and answers are announced", async (tab) => {
  await tab.visit();
  await tab.enter("6 * 7");
  assert.equal(await tab.page.locator("#announcer p").last().textContent(), "42");
  const reached = new Set<string>();
  for (let press = 0; press < 60; press++) {
    await tab.page.keyboard.press("Escape");
    await tab.page.keyboard.press("Tab");
    reached.add(await tab.page.evaluate('document.activeElement.closest("[id]")?.id'));
  }
  const wanted = ["open", "plan", "share", "new-file", "file-list", "editor", "divider", "clear", "log", "prompt"];
  assert.deepEqual(
    wanted.filter((id) => !reached.has(id)),
    [],
  );
});

scenario("the page carries the licences of its parts", async (tab) => {
  await tab.visit();
  await tab.click("Help");
  await tab.click("Licences");
  await tab.sees(".licences", /serde_json.*@codemirror\/view/s);
});
