package warehousecontext.warehouse.mysql;

import static java.util.stream.Collectors.groupingBy;
import static warehousecontext.catalog.Words.lower;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.pii.PiiNames;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Batches;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.SchemaChoice;
import warehousecontext.warehouse.Statements;

/**
 * One reading of the metadata: of the served tables, and what their views and foreign keys reach.
 */
final class InformationSchema {
  static final Set<String> SYSTEM =
      Set.of("information_schema", "mysql", "performance_schema", "sys");

  /** Just under the age at which all metadata is read again. */
  private static final Duration ROW_COUNTS_LAST = Duration.ofMinutes(4);

  /** MariaDB takes these from its folder, and opens no table. */
  private static final String NAMES =
      "SELECT table_name FROM information_schema.tables WHERE table_schema = ?";

  private static final String FUNCTIONS =
      "SELECT routine_name FROM information_schema.routines"
          + " WHERE routine_schema = ? AND routine_type = 'FUNCTION'";

  /**
   * In a stored definition each table has its database, and only the name of a stored function is
   * in quotes before a bracket.
   */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "'(?:[^']|'')*+'|NAME(?:\\.NAME)?(\\()?".replace("NAME", "`((?:[^`]|``)++)`"));

  /** A table, and the part of it that is cheap to read, which shows whether it has changed. */
  record Known(Table outline, Table whole, long readAt) {}

  private final Connection connection;
  private final Set<String> modes;
  private final Dialect dialect;
  private final Map<TableName, Known> earlier;
  private final Map<TableName, Known> known = new HashMap<>();
  private final Map<String, Map<String, List<TableName>>> listings = new HashMap<>();
  private final Set<String> schemas = new TreeSet<>();
  private final Set<String> functions = new TreeSet<>();
  private final Set<TableName> reached = new HashSet<>();
  private final List<TableName> waiting = new ArrayList<>();
  private boolean metLock;
  private boolean callsFunction;

  InformationSchema(Connection connection, Set<String> modes, Map<TableName, Known> earlier) {
    this.connection = connection;
    this.modes = modes;
    this.dialect = Dialect.named("mysql").under(modes);
    this.earlier = earlier;
  }

  /** For {@code named}, see {@code Backend.alsoRead}. */
  Reading read(List<String> wanted, Set<String> named, String server) throws SQLException {
    schemas.addAll(Statements.texts(connection, "SHOW DATABASES"));
    schemas.removeAll(SYSTEM);
    List<String> served =
        new SchemaChoice(wanted, server, String.valueOf(connection.getCatalog())).amongOwn(schemas);
    for (String schema : schemas) {
      if (served.contains(schema)) {
        followAll(schema);
      } else if (named.contains(lower(schema))) {
        listing(schema)
            .forEach((name, tables) -> follow(named.contains(name) ? tables : List.of()));
      }
    }
    readWaiting();
    // Whether a function can return PII then depends on the other databases.
    PiiNames names = new PiiNames();
    if (callsFunction
        && known.values().stream().allMatch(table -> names.masked(table.whole()).isEmpty())) {
      for (String schema : schemas) {
        followAll(schema);
      }
      readWaiting();
    }
    List<Table> tables =
        known.values().stream()
            .map(Known::whole)
            .sorted(
                Comparator.comparing((Table t) -> t.name().schema())
                    .thenComparing(t -> t.name().name()))
            .toList();
    Map<TableName, String> versions = new HashMap<>();
    known.forEach((name, table) -> versions.put(name, version(table.outline())));
    // Nothing stands above a database here, so a table's name has two parts at most.
    return new Reading(
        new Metadata("", served, tables, functions).with(modes, Additions.NONE), versions);
  }

  Map<TableName, Known> known() {
    return known;
  }

  /** Whether a lock kept a table from being read. */
  boolean metLock() {
    return metLock;
  }

  /** The versions that tables have now. One that is locked has none. */
  static Map<TableName, String> versions(
      Connection connection, Dialect dialect, Set<TableName> names) throws SQLException {
    Map<TableName, String> versions = new HashMap<>();
    // One at a time: for several names MariaDB lists the whole database.
    for (TableName name : names) {
      try {
        new Describer(connection, dialect, List.of(name))
            .definitions()
            .tables()
            .forEach((same, table) -> versions.put(same, version(table)));
      } catch (SQLException e) {
        if (e.getErrorCode() != Describer.LOCK_TIMED_OUT) {
          throw e;
        }
      }
    }
    return versions;
  }

  /**
   * The definition itself. One that was changed and put back would look the same, but a query's
   * transaction keeps all that it has read locked until its versions have been asked for.
   */
  private static String version(Table table) {
    return table.sources().viewSql() != null
        ? table.sources().viewSql()
        : table.kind()
            + table.columns().stream()
                .map(c -> String.join(" ", c.name(), c.type(), "" + c.hidden(), c.generatedAs()))
                .toList()
                .toString();
  }

  private static List<List<TableName>> batches(Collection<TableName> names) {
    return names.stream().collect(groupingBy(TableName::schema)).values().stream()
        .flatMap(ofSchema -> Batches.of(ofSchema).stream())
        .toList();
  }

  /** Halves a batch that fails, until the table at fault is alone. */
  private void readOrSplit(List<TableName> batch) throws SQLException {
    try {
      readTogether(batch);
    } catch (SQLException e) {
      if (Errors.explain(e).is("08", "57")) {
        throw e;
      }
      if (batch.size() > 1) {
        readOrSplit(batch.subList(0, batch.size() / 2));
        readOrSplit(batch.subList(batch.size() / 2, batch.size()));
        return;
      }
      metLock |= e.getErrorCode() == Describer.LOCK_TIMED_OUT;
      Table bare = Table.builder(batch.get(0)).build();
      known.put(bare.name(), earlier.getOrDefault(bare.name(), new Known(bare, usable(bare), 0)));
    }
  }

  private void readTogether(List<TableName> batch) throws SQLException {
    long now = System.nanoTime();
    Map<TableName, Table> outlines =
        new Describer(connection, dialect, batch).definitions().commentsAndIndexes().tables();
    // A new foreign key need not show in an outline, so only a large warehouse goes by those.
    boolean few = earlier.size() <= Batches.SIZE;
    List<TableName> changed = new ArrayList<>();
    outlines.forEach(
        (name, outline) -> {
          Known old = earlier.get(name);
          if (outline.isView() || outline.columns().isEmpty()) {
            known.put(name, new Known(outline, usable(outline), now));
          } else if (!few
              && old != null
              && old.outline().equals(outline)
              && now - old.readAt() < ROW_COUNTS_LAST.toNanos()) {
            known.put(name, old);
          } else {
            changed.add(name);
          }
        });
    if (changed.isEmpty()) {
      return;
    }
    for (Table rest :
        new Describer(connection, dialect, changed).rowCountsAndForeignKeys().tables().values()) {
      Table outline = Objects.requireNonNull(outlines.get(rest.name()));
      TableBuilder whole = outline.toBuilder().rowCount(rest.storage().rowCount());
      whole.partitionedBy(rest.storage().partitionedBy());
      rest.foreignKeys().forEach(whole::foreignKey);
      known.put(rest.name(), new Known(outline, whole.build(), now));
    }
  }

  /**
   * The server lists no columns for what it cannot open. A broken view gets those of its text, so
   * that a query reaches the server and is told what is wrong.
   */
  private Table usable(Table table) {
    if (!table.columns().isEmpty()) {
      return table;
    }
    TableBuilder mended = table.toBuilder();
    List<String> aliases =
        StoredSql.aliases(Objects.requireNonNullElse(table.sources().viewSql(), ""), dialect);
    if (aliases.isEmpty()) {
      return mended
          .withheld("Withheld: the server cannot open it, as it is broken or locked.")
          .build();
    }
    aliases.forEach(alias -> mended.column(alias, ""));
    return mended.build();
  }

  private void readWaiting() throws SQLException {
    while (!waiting.isEmpty()) {
      List<TableName> round = List.copyOf(waiting);
      waiting.clear();
      for (List<TableName> batch : batches(round)) {
        readOrSplit(batch);
      }
      for (TableName name : round) {
        followFrom(Objects.requireNonNull(known.get(name)).whole());
      }
    }
  }

  private void followFrom(Table table) throws SQLException {
    for (var key : table.foreignKeys()) {
      follow(key.target().schema(), key.target().name());
    }
    Matcher reference =
        REFERENCE.matcher(Objects.requireNonNullElse(table.sources().viewSql(), ""));
    while (reference.find()) {
      String first = reference.group(1);
      String second = reference.group(2);
      if (reference.group(3) != null) {
        // A view runs with its definer's rights, so it may call a function that this account cannot
        // see, and that may read any table beside it.
        callsFunction = true;
        functions.add(lower(unquoted(second == null ? first : second)));
        followAll(second == null ? table.name().schema() : unquoted(first));
      } else if (second != null) {
        follow(unquoted(first), unquoted(second));
      }
    }
  }

  /** In any letter case, as a view's text may have another than the listing. */
  private void follow(String schema, String name) throws SQLException {
    for (String stored : schemas) {
      if (stored.equalsIgnoreCase(schema)) {
        follow(listing(stored).getOrDefault(lower(name), List.of()));
      }
    }
  }

  private void followAll(String schema) throws SQLException {
    if (schemas.contains(schema)) {
      listing(schema).values().forEach(this::follow);
    }
  }

  private void follow(List<TableName> tables) {
    tables.stream().filter(reached::add).forEach(waiting::add);
  }

  /** A database's tables, by their names in lower case. */
  private Map<String, List<TableName>> listing(String schema) throws SQLException {
    Map<String, List<TableName>> listing = listings.get(schema);
    if (listing == null) {
      listing =
          Statements.texts(connection, NAMES, schema).stream()
              .map(name -> new TableName(schema, name))
              .collect(groupingBy(table -> lower(table.name())));
      listings.put(schema, listing);
      Statements.texts(connection, FUNCTIONS, schema).forEach(name -> functions.add(lower(name)));
    }
    return listing;
  }

  private static String unquoted(String name) {
    return name.replace("``", "`");
  }
}
