package warehousecontext.lineage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.sql.Trait;

/**
 * The places that are known to be concealed so far, with their causes, and those that PII has yet
 * to spread from.
 */
final class Concealed {
  private static final Pattern ID =
      Pattern.compile("(?i:(?:.*[_ ])?(?:id|key|uuid))|.*[a-z](?:Id|ID|Key)");

  private final Catalog catalog;
  private final Set<ColumnOrTable> places = new HashSet<>();

  /** Ids that are masked only along with their whole table. A join on one gives nothing away. */
  private final Set<ColumnOrTable> mereIds = new HashSet<>();

  /**
   * What a role's overlay conceals, and all that comes of it. No {@code pii: false} opens these: it
   * was written for all roles, of a value that this one may not see.
   */
  private final Set<ColumnOrTable> keptFromRole = new HashSet<>();

  private final Deque<ColumnOrTable> waiting = new ArrayDeque<>();
  private final Map<ColumnOrTable, Set<ColumnOrTable>> causes = new HashMap<>();
  private final Map<ColumnOrTable, PiiKind> ways = new HashMap<>();
  private final Map<TableName, Map<String, Column>> columns = new HashMap<>();

  Concealed(Catalog catalog) {
    this.catalog = catalog;
    add(ColumnOrTable.OUTSIDE, false);
    if (catalog.dialect().has(Trait.UNSEEN_PII)) {
      add(ColumnOrTable.ANY_TABLE, false);
    }
  }

  /** Adds a column that the catalog itself conceals. */
  void addOwn(Table table, Column column) {
    boolean mereId = !column.pii() && !column.hidden() && isId(table, column.name());
    ColumnOrTable place = new ColumnOrTable(table.name(), column.name());
    add(place, mereId);
    if (catalog.isKeptFromRole(table.name(), column.name())) {
      keepFromRole(place);
    }
  }

  /** Adds a place because of another, unless it is cleared or does not exist. */
  void add(ColumnOrTable place, ColumnOrTable cause, PiiKind way) {
    if (isKeptFromRole(cause) && exists(place)) {
      keepFromRole(place);
    }
    if (place.column() == null) {
      add(place, false);
      return;
    }
    Column column = column(place).orElse(null);
    if (column == null) {
      return;
    }
    causes.computeIfAbsent(place, unused -> new HashSet<>()).add(cause);
    ways.putIfAbsent(place, way);
    if (!column.piiCleared() || isKeptFromRole(place)) {
      Table table = catalog.table(place.table()).orElseThrow();
      add(place, cause.column() == null ? isId(table, column.name()) : mereIds.contains(cause));
    }
  }

  /** The table goes first, so that its readers are linked before any column spreads. */
  private void add(ColumnOrTable place, boolean mereId) {
    if (place.column() != null) {
      add(ColumnOrTable.ANY_TABLE, false);
      add(ColumnOrTable.anywhereIn(place.table()), false);
    }
    if (places.add(place)) {
      waiting.add(place);
      if (mereId) {
        mereIds.add(place);
      }
    } else if (!mereId && mereIds.remove(place)) {
      waiting.add(place);
    }
  }

  /** Queues the place again, after its table, so that it now spreads past cleared columns too. */
  private void keepFromRole(ColumnOrTable place) {
    if (place.column() != null) {
      keepFromRole(ColumnOrTable.anywhereIn(place.table()));
    }
    if (keptFromRole.add(place)) {
      waiting.add(place);
    }
  }

  boolean isKeptFromRole(ColumnOrTable place) {
    return keptFromRole.contains(place);
  }

  private static boolean isId(Table table, String column) {
    return table.keys().contains(List.of(column))
        || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column))
        || ID.matcher(column).matches();
  }

  /** A place that PII has not yet spread from. */
  @Nullable ColumnOrTable next() {
    return waiting.poll();
  }

  /** Each derived column, with the concealed places that it comes from. */
  Map<ColumnOrTable, Set<ColumnOrTable>> causes() {
    return causes;
  }

  /** How PII first reached each derived column. */
  Map<ColumnOrTable, PiiKind> ways() {
    return ways;
  }

  /** The tables that have anything concealed. */
  List<TableName> tables() {
    return places.stream().filter(p -> p.column() == null).map(ColumnOrTable::table).toList();
  }

  boolean isConcealed(ColumnOrTable place) {
    return places.contains(place);
  }

  /** Whether it is concealed, and is more than an id that is masked with its whole table. */
  boolean isPersonal(ColumnOrTable place) {
    return places.contains(place) && !mereIds.contains(place);
  }

  /** Whether it is in a view or model, one of whose rows may be several rows side by side. */
  boolean isInBuiltTable(ColumnOrTable place) {
    return catalog.table(place.table()).filter(Table::isBuilt).isPresent();
  }

  boolean exists(ColumnOrTable place) {
    return place.column() == null
        ? place.equals(ColumnOrTable.ANY_TABLE) || catalog.table(place.table()).isPresent()
        : column(place).isPresent();
  }

  Optional<Column> column(ColumnOrTable place) {
    return Optional.ofNullable(
        columns.computeIfAbsent(place.table(), this::columnsByName).get(place.column()));
  }

  private Map<String, Column> columnsByName(TableName name) {
    Map<String, Column> byName = new HashMap<>();
    catalog.table(name).ifPresent(table -> table.columns().forEach(c -> byName.put(c.name(), c)));
    return byName;
  }
}
