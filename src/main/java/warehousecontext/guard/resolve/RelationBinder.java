package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.FromResolver.Result;
import warehousecontext.sql.Access;
import warehousecontext.sql.Call;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Trait;

/** Makes a relation of one resolved source: works out its columns, and gives it a number. */
final class RelationBinder {
  private final Resolver resolver;
  private final Dialect dialect;
  private final Naming naming;

  RelationBinder(Resolver resolver, Naming naming) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
    this.naming = naming;
  }

  /** A source that has names for its columns: a subquery, a CTE or a pivot. */
  Result query(From source, String ownName, List<Field> own, @Nullable Query definition) {
    String name = naming.or(ownName);
    List<Field> fields = Field.renamed(own, naming.columns(), dialect);
    Relation relation = resolver.bindings.addRelation(name, fields, source, null, definition);
    return bind(relation, List.of(List.of(name)), List.of(), List.of());
  }

  Result table(Table table) {
    List<Field> fields = new ArrayList<>();
    for (Column column : resolver.tables.columns(table)) {
      fields.add(new Field(column.name(), column.name(), provenance(table, column)));
    }
    String database = table.name().in().databaseOr(resolver.catalog.database());
    String schema = table.name().schema();
    String name = naming.or(table.name().name());
    List<List<String>> qualifiers =
        naming.alias() != null
            ? List.of(List.of(name))
            : List.of(
                List.of(name),
                List.of(schema, name),
                List.of(database, name),
                List.of(database, schema, name));
    List<Field> named =
        naming.columns().isEmpty() ? fields : Field.renamed(fields, naming.columns(), dialect);
    List<Field> rowIds = rowIds(table);
    List<Field> all = Stream.concat(named.stream(), rowIds.stream()).toList();
    From stored =
        new From.Stored(
            database, table.name(), Access.FREE, table.kind() == Table.Kind.METRIC_VIEW);
    return bind(
        resolver.bindings.addRelation(name, all, stored, table, null),
        qualifiers,
        List.of(),
        rowIds);
  }

  private static Provenance provenance(Table table, Column column) {
    return Provenance.of(
        new Origin(
            table.name(),
            column.name(),
            column.type(),
            table.conceals(column),
            column.matchable()));
  }

  /** An integer key may be the row's number under another name, and may be PII. */
  private List<Field> rowIds(Table table) {
    if (!dialect.has(Trait.ROW_IDS) || table.isView()) {
      return List.of();
    }
    List<Provenance> keys =
        table.columns().stream()
            .filter(c -> c.type().equalsIgnoreCase("integer") && table.uniqueOn(List.of(c.name())))
            .map(key -> provenance(table, key))
            .toList();
    return Stream.of("rowid", "_rowid_")
        .filter(id -> table.columns().stream().noneMatch(c -> c.name().equalsIgnoreCase(id)))
        .map(id -> new Field(id, id, Provenance.computed(keys)))
        .toList();
  }

  Result values(From.Values values) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < values.rows().get(0).size(); i++) {
      int column = i;
      List<Expr> cells = values.rows().stream().map(row -> row.get(column)).toList();
      fields.add(computed(dialect.valuesColumn(i), cells));
    }
    return listed(values, naming.or(""), fields, naming.columns(), false);
  }

  Result generated(From.Generated generated) {
    Call call = generated.call();
    if (!generated.declared().isEmpty()) {
      // The names are keys to look up in the document, so they are printed as they are.
      List<Field> fields =
          generated.declared().stream()
              .map(column -> computed(column.name(), List.of(call)))
              .toList();
      return query(generated, call.function().name(), fields, null);
    }
    List<String> own = columnsOf(generated);
    boolean aliasNames =
        dialect.has(Trait.ALIAS_NAMES_COLUMN)
            && naming.columns().isEmpty()
            && own.size() == (generated.ordinality() ? 2 : 1)
            && call.function().columns().contains(own.get(0));
    String name = naming.or(call.function().name());
    return listed(
        generated,
        name,
        own.stream().map(column -> computed(column, List.of(call))).toList(),
        aliasNames ? List.of(Identifier.exact(name)) : naming.columns(),
        aliasNames && !name.equals(own.get(0)));
  }

  private List<String> columnsOf(From.Generated generated) {
    Call call = generated.call();
    if (call.has(Flag.SPREADS)) {
      return SpreadColumns.of(generated, naming.columns().size(), resolver.bindings);
    }
    List<String> own =
        new ArrayList<>(call.has(Flag.ZIPS) ? zipped(call) : call.function().columns());
    if (call.has(Flag.ENTRIES)
        && call.values().stream().anyMatch(value -> Structs.isMap(value, resolver.bindings))) {
      own.remove(own.size() - 1);
      own.addAll(List.of("key", "value"));
    }

    if (generated.ordinality()) {
      own.add("ordinality");
    }
    // The number of columns can depend on the argument, as it does for explode of a map.
    while (call.has(Flag.OPEN) && own.size() < naming.columns().size()) {
      own.add(own.size() - (generated.ordinality() ? 1 : 0), "more");
    }
    return own;
  }

  private List<String> zipped(Call call) {
    return call.values().stream()
        .map(new ZippedColumns(resolver.catalog, resolver.bindings)::fieldsOf)
        .flatMap(fields -> (fields.isEmpty() ? call.function().columns() : fields).stream())
        .toList();
  }

  private Field computed(String name, List<Expr> values) {
    return new Field(name, name, resolver.bindings.computedFrom(values));
  }

  /** Binds a source whose columns have only default names, which its alias may replace. */
  private Result listed(
      From source, String name, List<Field> own, List<Identifier> names, boolean keepsOwnName) {
    List<Field> fields = new ArrayList<>(Field.renamed(own, names, dialect));
    List<String> columnList = new ArrayList<>();
    UniqueNames unique = new UniqueNames();
    for (int i = 0; dialect.has(Trait.COLUMN_LISTS) && i < fields.size(); i++) {
      Field field = fields.get(i);
      columnList.add(unique.takePlain(field.name(), resolver.bareWords::isShadowable));
      fields.set(i, new Field(field.name(), columnList.get(i), field.provenance()));
    }
    Relation relation = resolver.bindings.addRelation(name, fields, source, null, null);
    List<Field> secondNames =
        keepsOwnName ? List.of(fields.get(0).named(own.get(0).name())) : List.of();
    return bind(relation, List.of(List.of(name)), columnList, secondNames);
  }

  /**
   * The relation as a part of FROM.
   *
   * @param secondNames fields that can be named, but that {@code *} leaves out
   */
  private Result bind(
      Relation relation,
      List<List<String>> qualifiers,
      List<String> columnList,
      List<Field> secondNames) {
    resolver.budget.spendRelations(1);
    resolver.budget.spendTerms(relation.fields().size() / 4);
    List<Row.Entry> entries = new ArrayList<>();
    for (Field field : relation.fields()) {
      if (!secondNames.contains(field)) {
        entries.add(new Row.Entry(field.name(), relation.column(field), true));
      }
    }
    secondNames.forEach(f -> entries.add(new Row.Entry(f.name(), relation.column(f), false)));
    CaseRule caseRule = dialect.caseRule();
    Row.Part part = new Row.Part(relation, qualifiers, new Row(caseRule, entries, List.of()));
    return new Result(
        new From.Bound(relation.source(), relation.id(), columnList),
        new Row(caseRule, entries, List.of(part)));
  }
}
