import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** The PostgreSQL JDBC driver, in the steps that IdgenTest::Drivers expects. */
public final class WithJdbc {
  private record Order(BigDecimal id, String item) {}

  private final Connection conn;

  private WithJdbc(Connection conn) {
    this.conn = conn;
  }

  /** Connects to the server that the PG variables name. */
  public static void main(String[] arguments) throws SQLException {
    var env = System.getenv();
    var url = "jdbc:postgresql://%s:%s/%s"
        .formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"));

    try (var conn = DriverManager.getConnection(url, env.get("PGUSER"), "")) {
      var client = new WithJdbc(conn);
      client.insert();
      var ids = client.page();
      for (var id : ids) {
        client.find(id);
      }
      client.findAny(ids.toArray(BigDecimal[]::new));
      client.mintedAt(OffsetDateTime.parse("2026-01-01T00:00:00.123Z"));
    }
  }

  private static List<Order> read(ResultSet rows) throws SQLException {
    var orders = new ArrayList<Order>();
    while (rows.next()) {
      BigDecimal id = rows.getBigDecimal("id");
      orders.add(new Order(id, rows.getString("item")));
    }
    return orders;
  }

  private static void report(String step, List<Order> orders) {
    orders.forEach(order -> System.out.println(step + "|" + order.id() + "|" + order.item()));
  }

  private void insert() throws SQLException {
    var insert = conn.prepareStatement(
        "INSERT INTO orders (item) VALUES (?)", PreparedStatement.RETURN_GENERATED_KEYS);
    for (var item : List.of("tea", "milk", "bread")) {
      insert.setString(1, item);
      insert.addBatch();
    }
    insert.executeBatch();
    report("insert", read(insert.getGeneratedKeys()));
  }

  private List<BigDecimal> page() throws SQLException {
    var first = conn.prepareStatement("SELECT id, item FROM orders ORDER BY id LIMIT 500");
    var next = conn.prepareStatement(
        "SELECT id, item FROM orders WHERE id > ? ORDER BY id LIMIT 500");
    var ids = new ArrayList<BigDecimal>();

    var page = read(first.executeQuery());
    while (!page.isEmpty()) {
      report("page", page);
      page.stream().filter(order -> !order.item().equals("filler")).map(Order::id)
          .forEach(ids::add);
      next.setBigDecimal(1, page.get(page.size() - 1).id());
      page = read(next.executeQuery());
    }
    return ids;
  }

  private void find(BigDecimal id) throws SQLException {
    var find = conn.prepareStatement("SELECT id, item FROM orders WHERE id = ?");
    find.setBigDecimal(1, id);
    var found = read(find.executeQuery());
    report("find", found);

    String text = id.toPlainString();
    find.setObject(1, text, Types.OTHER);
    if (!read(find.executeQuery()).equals(found)) {
      throw new AssertionError("Types.OTHER found another row for " + text);
    }

    find.setString(1, text);
    try {
      find.executeQuery();
      throw new AssertionError("setString worked, and the manual says it does not");
    } catch (SQLException error) {
      if (!error.getSQLState().equals("42883")) {
        throw error;
      }
    }
  }

  private void mintedAt(OffsetDateTime time) throws SQLException {
    var between = conn.prepareStatement(
        "SELECT * FROM orders WHERE id_timestamp(id) BETWEEN ? AND ?");
    between.setObject(1, time);
    between.setTimestamp(2, Timestamp.from(time.toInstant()));
    report("time", read(between.executeQuery()));
  }

  private void findAny(BigDecimal[] ids) throws SQLException {
    var findAny = conn.prepareStatement("SELECT * FROM orders WHERE id = ANY(?) ORDER BY id");
    findAny.setArray(1, conn.createArrayOf("infino_id", ids));
    report("any", read(findAny.executeQuery()));

    var echo = conn.prepareStatement("SELECT ?::infino_id[]");
    echo.setArray(1, conn.createArrayOf("numeric", ids));
    var row = echo.executeQuery();
    row.next();
    for (var elements = row.getArray(1).getResultSet(); elements.next(); ) {
      System.out.println("array|" + elements.getBigDecimal(2));
    }
  }
}
