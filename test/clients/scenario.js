// The steps that IdgenTest::Drivers expects of every JavaScript driver.

function report(step, rows) {
  for (const row of rows) console.log([step, ...Object.values(row)].join("|"));
}

// Returns the ids that were looked up. Ids go back to the driver just as it gave them.
async function run({ insert, pageAfter, find, findAny, mintedAt }) {
  for (const item of ["tea", "milk", "bread"]) report("insert", await insert(item));

  const ids = [];
  for (let page = await pageAfter(); page.length; page = await pageAfter(page.at(-1).id)) {
    report("page", page);
    ids.push(...page.filter((row) => row.item !== "filler").map((row) => row.id));
  }

  for (const id of ids) report("find", await find(id));
  report("any", await findAny(ids));
  report("time", await mintedAt(new Date("2026-01-01T00:00:00.123Z")));
  return ids;
}

module.exports = { report, run };
