import assert from "node:assert/strict";
import {
  cell,
  cells,
  choose,
  editor,
  eventually,
  headline,
  link,
  open,
  pageTest,
  paste,
  textOf,
} from "./support.js";

const WEATHER = JSON.stringify({
  type: "object",
  properties: {
    city: { type: "string" },
    unit: { enum: ["celsius", "fahrenheit"] },
    days: { type: "integer" },
  },
  required: ["city"],
});
const lines = (...payloads) => payloads.map((payload) => JSON.stringify(payload)).join("\n");
const inspector = (page) => page.getByRole("region", { name: "Selected cell" });

pageTest("it opens on a live example, all in view at 1366x768", async (page) => {
  await open(page);
  assert.equal(await headline(page), "4 of 10 pass as written, 2 once closed: 2 slip through");
  for (const part of [".pane", ".toggles", ".table tr[aria-rowindex]", ".inspector"]) {
    for (const element of await page.locator(part).all()) {
      const { x, y, width, height } = await element.boundingBox();
      assert.ok(x + width <= 1366 && y + height <= 768, part);
    }
  }
  assert.equal(await page.locator(".table").evaluate((table) => table.scrollHeight - table.clientHeight), 0);
});

pageTest("a pasted schema and ten payloads give the table", async (page) => {
  await open(page);
  await choose(page, "File", "New");
  await eventually(() => headline(page), "Paste a JSON Schema to begin.");
  await paste(page, "Schema", WEATHER);
  const city = "Bergen";
  await paste(
    page,
    "Payloads",
    lines(
      { city },
      { city, unit: "celsius", days: 2 },
      { city, reasoning: "why" },
      { city, unit: "F" },
      { city, days: 3.7 },
      { city, days: true },
      { city, days: null },
      { city: 5003 },
      { city, note: null },
      {},
    ),
  );
  const [both, slips, neither] = ["pass pass", "pass reject", "reject reject"];
  await eventually(
    () => cells(page),
    [both, both, slips, neither, neither, neither, neither, neither, slips, neither],
  );
  assert.equal(await headline(page), "4 of 10 pass as written, 2 once closed: 2 slip through");
});

pageTest("the toggles change the highlighted column", async (page) => {
  const days = ["1", "1.0", "1.5", "true", "false", '"3"', "null"];
  await open(
    page,
    link({ schema: WEATHER, payloads: days.map((value) => `{"city":"x","days":${value}}`).join("\n") }),
  );
  const second = async () => (await cells(page, "outcome")).map((row) => row.split(" ")[1]).join(" ");
  assert.equal(await second(), "clean clean rejected rejected rejected rejected rejected");
  await page.getByRole("radio", { name: "Controlled" }).click();
  await eventually(second, "clean clean rejected rejected rejected changed changed");
  assert.equal(await headline(page), "2 of 7 pass as written, 4 once closed with safe conversions.");
  await page.getByRole("button", { name: "Options" }).click();
  await page.getByRole("checkbox", { name: /Refuse 1.0/ }).click();
  await page.getByRole("checkbox", { name: /optional key/ }).click();
  await eventually(second, "clean rejected rejected rejected rejected changed rejected");
});

pageTest("columns are added, removed and spread to the whole grid", async (page) => {
  await open(page, link({ schema: WEATHER, payloads: lines({ city: "x", days: "1", extra: 1 }) }));
  await choose(page, "Columns", "Add a column");
  await page.getByRole("radio", { name: "Strip" }).click();
  await eventually(() => cells(page), ["reject reject pass"]);
  await page.getByRole("button", { name: "Remove the column As written, strict" }).click();
  await eventually(() => cells(page), ["reject pass"]);
  await choose(page, "Columns", "Show the whole grid");
  const lenient = "pass pass reject reject pass";
  await eventually(
    () => cells(page),
    [`reject reject reject reject reject ${lenient} ${lenient} ${lenient}`],
  );
});

pageTest("rows where the columns differ can be filtered", async (page) => {
  await open(page);
  await page.getByRole("checkbox", { name: "Only where columns differ (2)" }).check();
  await eventually(() => page.locator(".table .number").allTextContents(), ["3", "9"]);
});

pageTest("a selected cell shows its errors and diff, and marks both editors", async (page) => {
  const columns = [
    { keys: "closed", types: "strict" },
    { keys: "strip", types: "controlled" },
  ];
  await open(
    page,
    link({
      schema: WEATHER,
      payloads: lines({ city: "x" }, { city: "x", days: "2", unti: "celsius" }),
      columns,
    }),
  );
  await cell(page, 1, 0).click();
  await eventually(
    () => inspector(page).locator(".findings > li > div > span").allTextContents(),
    ['Expected integer, got string "2".', "unti is not declared. Did you mean unit?"],
  );
  const marked = (name) => editor(page, name).locator(".marked").allTextContents();
  await eventually(async () => (await marked("Payloads")).join(""), '"days":"2""unti":"celsius"');
  assert.match((await marked("Schema")).join(""), /"type":"integer"/);
  await page.keyboard.press("ArrowRight");
  const diff = () =>
    inspector(page)
      .locator(".diff tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((side) => side.textContent)));
  await eventually(diff, [
    ["{", "{"],
    ['"city": "x"', '"city": "x"'],
    ['"days": "2"', '"days": 2'],
    ['"unti": "celsius"', ""],
    ["}", "}"],
  ]);
});

pageTest("an object can be forced open, and released", async (page) => {
  await open(page);
  await cell(page, 2, 1).click();
  await page.getByRole("button", { name: "Keep this object open" }).click();
  await eventually(() => headline(page), "4 of 10 pass as written, 4 once closed.");
  assert.match(await cell(page, 2, 1).textContent(), /1 object left open/);
  await page.getByRole("button", { name: "Stop forcing #" }).click();
  await eventually(() => headline(page), /2 slip through/);
});

pageTest("a syntax error spoils its own row, and is named and underlined", async (page) => {
  await open(page, link({ schema: WEATHER, payloads: '{"city":"😀"}\r\n{"city":"😀",}\r\n{"city":"b"}' }));
  assert.deepEqual(await cells(page), ["pass pass", "unreadable unreadable", "pass pass"]);
  await eventually(() => editor(page, "Payloads").locator(".cm-lintRange").allTextContents(), [","]);
  await cell(page, 1, 0).click();
  await eventually(
    () => inspector(page).textContent(),
    /no comma before a closing bracket.*Line 2, column 12/,
  );
});

pageTest("a broken schema shows its error in place of any verdict", async (page) => {
  await open(page);
  await paste(page, "Schema", '{\n"properties": {"a": {"required": true}}}');
  await eventually(
    () => page.locator(".schema-errors").textContent(),
    /\/properties\/a\/required.*Expected array.*line 2, column 22/,
  );
  assert.equal(await page.locator("[data-verdict]").count(), 0);
  assert.equal(
    (await editor(page, "Schema").locator(".cm-lintRange").allTextContents()).join(""),
    '"required": true',
  );
});

pageTest("a referenced schema is added by its URI", async (page) => {
  await open(page, link({ schema: '{"$ref": "https://example.com/n.json"}', payloads: '1\n"x"' }));
  await page.getByRole("button", { name: "Add this schema" }).click();
  await page.getByRole("button", { name: "n.json", pressed: true }).waitFor();
  await paste(page, "Schema", '{"type": "integer"}');
  await eventually(() => cells(page), ["pass pass", "reject reject"]);
  await page.getByRole("button", { name: "Schema", exact: true }).click();
  await eventually(() => textOf(page, "Schema"), '{"$ref": "https://example.com/n.json"}');
});

pageTest("typing completes keywords and declared keys, and results follow", async (page) => {
  await open(page, link({ schema: "", payloads: "" }));
  const complete = async (typed, option) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option }).first().click();
  };
  await editor(page, "Schema").focus();
  await complete('{"requ', /^required/);
  await page.keyboard.type('["colour"]');
  await eventually(() => textOf(page, "Schema"), '{"required": ["colour"]}');
  await eventually(() => headline(page), /^Add payloads/);
  await editor(page, "Payloads").focus();
  await complete('{"co', /^colour/);
  await page.keyboard.type("1");
  await eventually(() => cells(page), ["pass pass"]);
});

pageTest("the user's text stays text", async (page) => {
  const key = "<img src=x onerror=alert(1)>`{name}`";
  await open(page, link({ schema: '{"properties": {}}', payloads: lines({ [key]: 1 }), view: { row: 0 } }));
  assert.equal(await inspector(page).locator(".findings span code").textContent(), key);
  assert.equal(await page.locator("main img").count(), 0);
});

pageTest(
  "a phone shows everything without scrolling sideways",
  async (page) => {
    await open(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.equal(await page.locator(".table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);
    await cell(page, 3, 0).tap();
    await eventually(() => inspector(page).textContent(), /Expected "celsius" or "fahrenheit", got "F"/);
  },
  { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
);

pageTest("completion replaces the whole token that the cursor is in", async (page) => {
  await open(page, link({ schema: '{"requxx yy": []}', payloads: "1" }));
  await editor(page, "Schema").focus();
  for (let step = 0; step < 6; step++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /^required/ }).click();
  assert.equal(await textOf(page, "Schema"), '{"required": []}');
});

pageTest("each schema keeps its undo history while another is on show", async (page) => {
  await open(page, link({ schema: "{}", payloads: "1", resources: { "other.json": "true" } }));
  await paste(page, "Schema", "false");
  await page.getByRole("button", { name: "other.json" }).click();
  await eventually(() => textOf(page, "Schema"), "true");
  await page.getByRole("button", { name: "Schema", exact: true }).click();
  await eventually(() => textOf(page, "Schema"), "false");
  await editor(page, "Schema").press("ControlOrMeta+z");
  await eventually(() => cells(page), ["pass pass"]);
});

pageTest(
  "menus stay inside a phone's screen",
  async (page) => {
    await open(page);
    for (const name of ["Lessons", "Examples", "File", "Options", "Schema settings"]) {
      await page.getByRole("button", { name, exact: true }).first().click();
      await eventually(async () => {
        const { x, y, width, height } = await page.locator(".menu:popover-open").boundingBox();
        return x > 0 && y > 0 && x + width < 390 && y + height < 844;
      }, true);
      await page.keyboard.press("Escape");
    }
  },
  { viewport: { width: 390, height: 844 } },
);

pageTest(
  "a phone's first screen has both editors, the toggles and the table's first rows",
  async (page) => {
    await open(page);
    for (const part of [".pane", ".pane + .pane", ".toggles", '.table tr[aria-rowindex="5"]']) {
      const { y, height } = await page.locator(part).first().boundingBox();
      assert.ok(y + height <= 844, part);
    }
  },
  { viewport: { width: 390, height: 844 } },
);

pageTest("a narrow column shows all its totals, and the selected one is scrolled into view", async (page) => {
  const schema = JSON.stringify({ properties: { a: { not: { type: "string" } } } });
  const columns = ["ajv", "ajv-strip", "pydantic", "zod-strict", "zod-coerce", "zod"].map((runtime) => ({
    runtime,
  }));
  const payloads = '{"a": [1]}\n{"b": 1}\n'.repeat(1000);
  await open(page, link({ schema, payloads, columns, view: { column: 5 } }));
  const within = async (inner, outer) => {
    const [a, b] = await Promise.all([inner, outer].map((part) => page.locator(part).boundingBox()));
    return a.x >= b.x && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
  };
  assert.ok(await within("th.active .outcome-unknown", "th.active"));
  assert.ok(await within("th.active .outcome-unknown", ".table"));
  await page.getByRole("grid").press("Home");
  await eventually(() => page.locator(".table").evaluate((table) => table.scrollLeft), 0);
});
