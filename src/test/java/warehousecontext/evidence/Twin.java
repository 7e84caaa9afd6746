package warehousecontext.evidence;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;

/**
 * One of two small warehouses that differ only in their PII and hidden values. Those sort in
 * opposite orders, and only in the first do members and coaches share addresses.
 */
public enum Twin {
  FIRST,
  SECOND;

  /** What a column holds. */
  enum Type {
    NUMBER,
    TEXT
  }

  /** Who may see a column. */
  enum Access {
    OPEN,
    PII,
    HIDDEN
  }

  /** A column, with its cells as SQL. */
  record Field(String name, Type type, Access access, List<String> cells) {
    String sqlType() {
      return type == Type.NUMBER ? "INTEGER" : "VARCHAR(40)";
    }
  }

  /** A table. Its names are created without quotes, unless they need them. */
  record Stored(String name, List<Field> fields) {}

  private static final Integer NONE = null;

  List<Stored> tables() {
    return List.of(
        new Stored(
            "members",
            List.of(
                numbers("id", 1, 2, 3, 4, 5, 6, 7, 8),
                emails("member", 4, 1, 7, NONE, 2, 7, 5, 3),
                numbers("club", 1, 2, 1, 3, NONE, 2, 1, 5),
                texts("tier", "gold", "tin", "tin", "gold", null, "iron", "tin", "gold"),
                secrets("pin", Access.PII, 3, 6, 1, 1, 8, NONE, 2, 5))),
        new Stored(
            "coaches",
            List.of(
                numbers("id", 2, 3, 5, 9, 11),
                numbers("club", 2, 1, 1, NONE, 4),
                emails(this == FIRST ? "member" : "coach", 7, 9, 2, 2, NONE),
                texts("city", "oslo", "lima", null, "oslo", "o''hare"),
                secrets("passcode", Access.HIDDEN, 2, 5, 1, 4, 3))),
        new Stored(
            "visits",
            List.of(
                numbers("id", 1, 2, 3, 4, 5, 6, 7, 8, 9),
                numbers("club", 1, 1, 2, 3, 3, NONE, 2, 1, 4),
                numbers("laps", 3, 0, 7, 7, NONE, 2, 5, -4, 1),
                numbers("Net Fee", 10, 4, NONE, 4, 8, 1, 3, 12, 6),
                texts("tier", "tin", "gold", "gold", null, "tin", "lead", "iron", "tin", "tin"))),
        new Stored(
            "clubs",
            List.of(
                numbers("club", 1, 2, 3, 4),
                texts("city", "oslo", "lima", "oslo", null),
                numbers("lanes", 6, 2, NONE, 2))));
  }

  /** Statements that any engine can run to create and fill the tables in its current schema. */
  public List<String> statements(Dialect dialect) {
    return tables().stream()
        .flatMap(table -> List.of(create(table, dialect), insert(table)).stream())
        .toList();
  }

  /** Statements that index each PII and hidden column, for an engine that has indexes. */
  public List<String> indexes() {
    return List.of(
        "CREATE INDEX members_by_email ON members (email, id, club)",
        "CREATE INDEX members_by_pin ON members (pin)",
        "CREATE INDEX coaches_by_email ON coaches (email, club)",
        "CREATE INDEX coaches_by_passcode ON coaches (passcode, id)");
  }

  /** Runs {@link #statements}, and returns the connection. */
  public Connection load(Connection connection, Dialect dialect) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements(dialect)) {
        statement.execute(sql);
      }
    }
    return connection;
  }

  /** The catalog of either twin. With masking off, no column is PII or hidden. */
  public static Catalog catalog(Dialect dialect, String database, String schema, boolean masking) {
    List<Table> tables =
        FIRST.tables().stream().map(table -> describe(table, dialect, schema, masking)).toList();
    return Catalog.of(new Metadata(database, List.of(schema), tables, Set.of()), dialect);
  }

  /** The name under which the engine keeps a table or column of the twins. */
  static String stored(String name, Dialect dialect) {
    return dialect.caseRule().stored(new Identifier(name, !Dialect.isPlain(name)));
  }

  private static Table describe(Stored stored, Dialect dialect, String schema, boolean masking) {
    TableBuilder table = Table.builder(schema, stored(stored.name(), dialect));
    for (Field field : stored.fields()) {
      Column column = Column.of(stored(field.name(), dialect), field.sqlType());
      table.column(
          switch (masking ? field.access() : Access.OPEN) {
            case OPEN -> column;
            case PII -> column.withPii(PiiKind.DECLARED);
            case HIDDEN -> column.asHidden();
          });
    }
    return table.build();
  }

  private static String create(Stored table, Dialect dialect) {
    return table.fields().stream()
        .map(field -> dialect.quote(stored(field.name(), dialect)) + " " + field.sqlType())
        .collect(joining(", ", "CREATE TABLE " + table.name() + " (", ")"));
  }

  private static String insert(Stored table) {
    return IntStream.range(0, table.fields().get(0).cells().size())
        .mapToObj(
            row ->
                table.fields().stream()
                    .map(field -> field.cells().get(row))
                    .collect(joining(", ", "(", ")")))
        .collect(joining(", ", "INSERT INTO " + table.name() + " VALUES ", ""));
  }

  private static Field numbers(String name, Integer... values) {
    return new Field(name, Type.NUMBER, Access.OPEN, cells(values, Integer::toString));
  }

  private static Field texts(String name, String... values) {
    List<String> cells =
        IntStream.range(0, values.length)
            .mapToObj(i -> values[i] == null ? "NULL" : "'" + values[i] + "'")
            .toList();
    return new Field(name, Type.TEXT, Access.OPEN, cells);
  }

  private Field emails(String domain, Integer... ranks) {
    IntFunction<String> address =
        rank -> "'" + (char) (this == FIRST ? 'a' + rank : 'z' - rank) + "@" + domain + ".test'";
    return new Field("email", Type.TEXT, Access.PII, cells(ranks, address));
  }

  private Field secrets(String name, Access access, Integer... ranks) {
    IntFunction<String> value = rank -> Integer.toString(this == FIRST ? rank : 900 - 7 * rank);
    return new Field(name, Type.NUMBER, access, cells(ranks, value));
  }

  private static List<String> cells(Integer[] values, IntFunction<String> write) {
    return IntStream.range(0, values.length)
        .mapToObj(i -> values[i] == null ? "NULL" : write.apply(values[i]))
        .toList();
  }
}
