package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Layout;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.warehouse.Batches;
import warehousecontext.warehouse.postgres.CatalogQueries.Row;

/**
 * Makes tables of relations, a batch at a time and without locking any. It reads {@code
 * pg_catalog}, which unlike the information schema also shows what the role reaches only through a
 * view.
 */
final class Describer {
  private static final String COMMENTS =
      "SELECT objoid, description FROM pg_description"
          + " WHERE objoid = ANY (OIDS) AND classoid = 'pg_class'::regclass AND objsubid = 0";

  /** The sixth field: whether the role may read other columns of the table, but not this. */
  private static final String COLUMNS =
      """
      SELECT attrelid, attnum, attname, format_type(atttypid, atttypmod),
        (SELECT description FROM pg_description WHERE (objoid, classoid, objsubid) = (attrelid, 'pg_class'::regclass, attnum)),
        NOT has_column_privilege(attrelid, attnum, 'SELECT') AND has_any_column_privilege(attrelid, 'SELECT'),
        CASE WHEN atttypid >= 16384 THEN
          ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = atttypid ORDER BY enumsortorder) END, %s
      FROM pg_attribute WHERE attrelid = ANY (OIDS) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum\
      """
          .formatted(Relation.ROW_TYPE);

  /** The names of the columns of a relation that an array numbers. */
  private static final String NAMES =
      "ARRAY(SELECT (SELECT attname::text FROM pg_attribute WHERE (attrelid, attnum) = (%s, k))"
          + " FROM unnest(%s) k)";

  /** A key of a table that others inherit from says nothing of their rows. */
  private static final String KEYS =
      """
      SELECT indrelid, %s, NOT EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey) AND NOT attnotnull) FROM pg_index
      WHERE indrelid = ANY (OIDS) AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
        AND NOT (SELECT relkind = 'r' AND relhassubclass FROM pg_class WHERE oid = indrelid)
      ORDER BY NOT indisprimary, indexrelid\
      """
          .formatted(NAMES.formatted("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]"));

  private static final String COLLATED =
      "SELECT attrelid, attname FROM pg_attribute WHERE attrelid = ANY (OIDS)"
          + " AND attcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic)";

  private static final String FILTERED =
      "SELECT oid FROM pg_class WHERE oid = ANY (OIDS) AND relrowsecurity";

  /** A key to a partitioned table is repeated for each partition, which is left out. */
  private static final String FOREIGN_KEYS =
      """
      SELECT conrelid, %s, confrelid, %s FROM pg_constraint f WHERE conrelid = ANY (OIDS) AND contype = 'f'
        AND NOT EXISTS (SELECT FROM pg_constraint p WHERE p.oid = f.conparentid AND p.confrelid <> f.confrelid)
      ORDER BY oid\
      """
          .formatted(
              NAMES.formatted("conrelid", "conkey"), NAMES.formatted("confrelid", "confkey"));

  /**
   * Each index with every column that it holds or that its expressions and condition read. A query
   * of a parent reads its partitions, so it has their indexes too.
   */
  private static final String INDEXES =
      """
      WITH RECURSIVE holder (rel, stored) AS (
        SELECT oid, oid FROM unnest(OIDS) oid
        UNION SELECT rel, inhrelid FROM holder JOIN pg_inherits ON inhparent = stored)
      SELECT rel, indexrelid, ARRAY(
        SELECT attname::text FROM pg_attribute WHERE attrelid = stored AND attnum = ANY (indkey::int2[]::int[] || ARRAY(
          SELECT refobjsubid FROM pg_depend WHERE (classid, objid) = ('pg_class'::regclass, indexrelid) AND refobjid::int8 = stored::int8))
        ORDER BY attnum)
      FROM holder JOIN pg_index ON indrelid = stored
      WHERE rel = stored OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = indexrelid)\
      """;

  private final Reach reach;
  private final PrintedDefinitions printed;
  private final TraceableSql traceable;
  private final Map<Long, TableBuilder> tables = new HashMap<>();

  /** Wide warehouses repeat the same few columns, which can share one object. */
  private final Map<Column, Column> distinctColumns = new HashMap<>();

  Describer(Reach reach, PrintedDefinitions printed, TraceableSql traceable) {
    this.reach = reach;
    this.printed = printed;
    this.traceable = traceable;
  }

  /** The tables by oid, without their row counts. */
  Map<Long, Table> describe(Connection connection, List<Relation> relations) throws SQLException {
    relations.forEach(relation -> tables.put(relation.oid(), outline(relation)));
    for (List<Relation> batch : Batches.of(relations)) {
      String oids = CatalogQueries.array(batch.stream().map(Relation::oid).toList());
      new CatalogQueries()
          .add(COMMENTS.replace("OIDS", oids), row -> table(row).description(row.text(2)))
          .add(COLUMNS.replace("OIDS", oids), this::column)
          .add(KEYS.replace("OIDS", oids), this::key)
          .add(
              COLLATED.replace("OIDS", oids),
              row -> table(row).layout(l -> l.withCollated(row.text(2))))
          .add(FILTERED.replace("OIDS", oids), row -> table(row).layout(Layout::asFiltered))
          .add(FOREIGN_KEYS.replace("OIDS", oids), this::foreignKey)
          .add(INDEXES.replace("OIDS", oids), row -> table(row).index(row.text(2), row.texts(3)))
          .run(connection);
    }
    Map<Long, Table> described = new HashMap<>();
    tables.forEach((oid, table) -> described.put(oid, table.build()));
    return described;
  }

  private TableBuilder outline(Relation relation) {
    TableBuilder table =
        Table.builder(relation.name())
            .granted(relation.granted())
            .partitionedBy(relation.partitionKey())
            .hidden(isGarbled(relation.name().schema() + relation.name().name()));
    relation.parents().stream()
        .flatMap(oid -> reach.find(oid).stream())
        .map(Relation::name)
        .forEach(relation.isPartition() ? table::foldedInto : table::partitionOf);
    if (relation.kind().matches("[vm]")) {
      table
          .kind(relation.kind().equals("v") ? Table.Kind.VIEW : Table.Kind.MATERIALIZED_VIEW)
          .viewSql(definition(relation.oid(), 0).orElse(null));
    }
    if (printed.of(relation).isEmpty()) {
      table.withheld(
          "Withheld, as personal data cannot be traced through it: "
              + (printed.blocked().contains(relation)
                  ? "another session has locked it, or a table that it reads. Try again shortly."
                  : "PostgreSQL cannot print its definition."));
    }
    return table;
  }

  private void column(Row row) {
    Column column =
        Column.of(row.text(3), row.text(4))
            .withDescription(row.optional(5))
            .withGeneratedAs(definition(row.number(1), row.number(2)).orElse(null))
            .withValues(row.texts(7));
    if (row.flag(6) || isGarbled(column.name())) {
      column = column.asHidden();
    }
    table(row).column(distinctColumns.computeIfAbsent(column, same -> same));
    if (row.optional(8) != null) {
      reach.find(row.number(8)).ifPresent(type -> table(row).rowType(row.text(3), type.name()));
    }
  }

  private void key(Row row) {
    table(row).key(row.texts(2));
    if (row.flag(3)) {
      table(row).layout(layout -> layout.withRowKey(row.texts(2)));
    }
  }

  private void foreignKey(Row row) {
    reach
        .find(row.number(3))
        .ifPresent(
            to -> table(row).foreignKey(new ForeignKey(row.texts(2), to.name(), row.texts(4))));
  }

  private Optional<String> definition(long oid, long column) {
    return reach.find(oid).flatMap(printed::of).map(texts -> texts.get(column)).map(traceable::of);
  }

  private TableBuilder table(Row row) {
    return Objects.requireNonNull(tables.get(row.number(1)));
  }

  /** No query can spell a name that is not UTF-8, and nobody can tell what it is called. */
  private static boolean isGarbled(String name) {
    return name.indexOf('\uFFFD') >= 0;
  }
}
