package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;

/**
 * The tags and policies of a few tables, from two statements. TAG_REFERENCES_ALL_COLUMNS takes one
 * table, but has inherited tags and no lag; ACCOUNT_USAGE.TAG_REFERENCES has neither.
 */
final class TagBatch {
  /** Where a column's tag was set. */
  private enum Level {
    COLUMN,
    TABLE,
    /** On the table's schema, database or account, of which its DDL shows nothing. */
    ABOVE;

    static Level of(String domain) {
      return switch (domain) {
        case "COLUMN" -> COLUMN;
        case "SCHEMA", "DATABASE", "ACCOUNT", "ORGANIZATION" -> ABOVE;
        default -> TABLE;
      };
    }
  }

  /** One tag that one column has. */
  private record Reference(String column, Tag tag, @Nullable String value, Level level) {}

  private final Map<TableName, List<Reference>> references = new HashMap<>();
  private final Map<TableName, Ddl> ddl = new HashMap<>();
  private final Certifications certifications = new Certifications();

  /** The tables whose tags could not be read. */
  final Map<Table, SQLException> rejected;

  TagBatch(Connection connection, String ownDatabase, List<Table> tables) throws SQLException {
    rejected =
        Halves.ask(
            tables.stream().filter(table -> !isSemantic(table)).toList(),
            some -> readReferences(connection, ownDatabase, some));
    // The reference lists no domain for semantic views, so a rejection of this costs nothing.
    Halves.ask(
        tables.stream().filter(TagBatch::isSemantic).toList(),
        some -> readReferences(connection, ownDatabase, some));
    Halves.ask(
            tables.stream().filter(t -> Ddl.isShown(t) && !rejected.containsKey(t)).toList(),
            some ->
                Statements.forEachRow(
                    connection,
                    Ddl.select(ownDatabase, some),
                    row ->
                        ddl.put(
                            some.get(row.getInt(1)).name(),
                            new Ddl(String.valueOf(row.getString(2))))))
        .forEach(
            (table, error) -> {
              // Only its DDL lists the tags within a semantic view.
              if (isSemantic(table)) {
                rejected.put(table, error);
              }
            });
    tables.forEach(this::addNamedInDdl);
  }

  private void readReferences(Connection connection, String ownDatabase, List<Table> tables)
      throws SQLException {
    Statements.forEachRow(
        connection,
        Sql.ofEach(
            tables,
            table ->
                "COLUMN_NAME, TAG_DATABASE, TAG_SCHEMA, TAG_NAME, TAG_VALUE, \"LEVEL\" FROM "
                    + Sql.tagsOf(
                        isSemantic(table) ? "TAG_REFERENCES" : "TAG_REFERENCES_ALL_COLUMNS",
                        ownDatabase,
                        table)),
        row -> {
          Level level = Level.of(String.valueOf(row.getString(7)));
          Table table = tables.get(row.getInt(1));
          List<String> columns =
              isSemantic(table)
                  ? table.columns().stream().map(Column::name).toList()
                  : List.of(row.getString(2));
          for (String column : columns) {
            add(table.name(), new Reference(column, Tag.at(row, 3), row.getString(6), level));
          }
        });
  }

  /** The table with all that its tags and policies say. */
  Table marked(Table table, List<String> declaringTags) {
    TableBuilder marked = table.toBuilder();
    for (Reference found : referencesOf(table)) {
      found
          .tag()
          .masks(found.value(), declaringTags)
          .ifPresent(kind -> marked.changeColumn(found.column(), column -> column.withPii(kind)));
    }
    boolean inheritsUnseenTag = hasUnseenTag(table, Ddl.WHOLE);
    for (Column column : table.columns()) {
      if (inheritsUnseenTag || hasUnseenTag(table, column.name())) {
        marked.changeColumn(column.name(), own -> own.withPii(PiiKind.UNSEEN_TAG));
      }
    }
    ddlOf(table).ifPresent(text -> text.masked().forEach(marked::maskedByWarehouse));
    if (ddlOf(table).filter(Ddl::hasRowPolicy).isPresent()) {
      marked.rowSecurity(RowSecurity.THROUGH_VIEWS);
    }
    return marked.status(certifications.of(table.name()).orElse(null)).build();
  }

  /**
   * Whether the DDL has more tags on a column, or on {@link Ddl#WHOLE}, than the role was told of.
   */
  boolean hasUnseenTag(Table table, String column) {
    long told =
        referencesOf(table).stream()
            .filter(
                found ->
                    column.equals(Ddl.WHOLE)
                        ? found.level() == Level.TABLE
                        : found.level() == Level.COLUMN && found.column().equals(column))
            .map(Reference::tag)
            .distinct()
            .count();
    List<Ddl.Setting> set = settings(table, column);
    return set.size() > told && set.stream().anyMatch(setting -> setting.tag() == null);
  }

  Optional<Ddl> ddlOf(Table table) {
    return Optional.ofNullable(ddl.get(table.name()));
  }

  private List<Reference> referencesOf(Table table) {
    return references.getOrDefault(table.name(), List.of());
  }

  /** To a role that may apply tags, the DDL names them. */
  private void addNamedInDdl(Table table) {
    for (Column column : table.columns()) {
      addNamed(table, column, settings(table, column.name()), Level.COLUMN);
      // TAG_REFERENCES may have rejected it.
      if (isSemantic(table)) {
        addNamed(table, column, settings(table, Ddl.WHOLE), Level.TABLE);
      }
    }
  }

  private void addNamed(Table table, Column column, List<Ddl.Setting> settings, Level level) {
    for (Ddl.Setting setting : settings) {
      if (setting.tag() != null) {
        add(table.name(), new Reference(column.name(), setting.tag(), setting.value(), level));
      }
    }
  }

  private void add(TableName table, Reference found) {
    references.computeIfAbsent(table, unused -> new ArrayList<>()).add(found);
    if (found.level() != Level.COLUMN) {
      certifications.add(table, found.tag(), found.value());
    }
  }

  private List<Ddl.Setting> settings(Table table, String column) {
    return ddlOf(table)
        .map(text -> isSemantic(table) ? text.tagsOnMember(column) : text.tagsOn(column))
        .orElse(List.of());
  }

  private static boolean isSemantic(Table table) {
    return table.kind() == Table.Kind.METRIC_VIEW;
  }
}
