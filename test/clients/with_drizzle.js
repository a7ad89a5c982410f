// Drizzle, on node-postgres.
const { eq, gt, inArray, sql } = require("drizzle-orm");
const { drizzle } = require("drizzle-orm/node-postgres");
const { customType, pgTable, text } = require("drizzle-orm/pg-core");
const pg = require("pg");
const scenario = require("./scenario");

const infinoId = customType({ dataType: () => "infino_id" });
const orders = pgTable("orders", {
  id: infinoId("id").primaryKey().default(sql`gen_id()`),
  item: text("item"),
});

async function main() {
  const pool = new pg.Pool();
  const db = drizzle(pool);
  const where = (condition) => db.select().from(orders).where(condition).orderBy(orders.id);

  await scenario.run({
    insert: (item) => db.insert(orders).values({ item }).returning(),
    pageAfter: (last) => where(last === undefined ? undefined : gt(orders.id, last)).limit(500),
    find: (id) => where(eq(orders.id, id)),
    findAny: (ids) => where(inArray(orders.id, ids)),
    mintedAt: (time) => where(sql`id_timestamp(${orders.id}) BETWEEN ${time} AND ${time}`),
  });
  await pool.end();
}

main();
