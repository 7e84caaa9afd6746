package warehousecontext.lineage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.DefinitionTables;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Provenance;
import warehousecontext.guard.resolve.Resolver;
import warehousecontext.guard.resolve.Tables;
import warehousecontext.lineage.Derivation.Inputs;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.TableName;

/**
 * Resolves the SQL that defines one table, with the resolver that an agent's SQL gets. Here, as for
 * the engine, hidden and unserved tables exist.
 */
final class DefinitionResolver implements Tables, RowFlow.Sources {
  private static final DbtModel NO_MODEL = new DbtModel(null, Map.of(), List.of(), Map.of());

  /** A column of the definition's result, and whether a column list names it. */
  record Output(String name, Inputs inputs, Value value, boolean listed) {}

  private final Catalog catalog;
  private final Mentions mentions;
  private final Table owner;
  private final DefinitionTables stored;
  private final DbtModel dbt;
  private final Set<TableName> read = new LinkedHashSet<>();
  private final Set<Comparison> comparisons = new LinkedHashSet<>();
  private final Set<ColumnOrTable> flagged = new LinkedHashSet<>();

  /** Ephemeral models by the name of their CTE, as tables of no schema. */
  private final Map<String, Table> ephemerals = new HashMap<>();

  private final Map<ColumnOrTable, Inputs> ephemeralColumns = new HashMap<>();
  private final Map<ColumnOrTable, Value> ephemeralValues = new HashMap<>();
  private int statements;

  DefinitionResolver(Catalog catalog, Mentions mentions, Table owner) {
    this.mentions = mentions;
    this.catalog = catalog;
    this.owner = owner;
    this.stored = new DefinitionTables(catalog, owner);
    this.dbt = Optional.ofNullable(owner.sources().dbt()).orElse(NO_MODEL);
  }

  /** The result's columns in order; or throws a {@link Refusal}. */
  List<Output> resolve(String sql) {
    StoredSql text = StoredSql.of(sql, catalog.dialect(), catalog.userFunctions());
    Query query =
        new Parser(catalog.dialect()).parseStored(text.query(), mentions::namesUserFunction);
    return outputs(withoutFlaggedEphemerals(query), text.columns());
  }

  /** The stored tables that the SQL resolved so far reads. */
  Set<TableName> tablesRead() {
    return read;
  }

  /** The conditions, in the SQL resolved so far, that set one thing against another. */
  List<Comparison> comparisons() {
    return comparisons.stream().filter(comparison -> comparison.cells().size() > 1).toList();
  }

  /** The stored columns whose copies are flagged in an ephemeral model. */
  List<ColumnOrTable> flagged() {
    return List.copyOf(flagged);
  }

  private List<Output> outputs(Query query, List<Identifier> names) {
    Analysis analysis = Resolver.analyse(query, catalog, this);
    new UncountedColumns(analysis, forView()).refuseAny(query, owner);
    List<Value> values = new RowFlow(analysis, this, comparisons).outputs(Row.TOP.in(statements++));
    List<Output> outputs = new ArrayList<>();
    for (Field field : Field.renamed(analysis.outputs(), names, catalog.dialect())) {
      Provenance from = field.provenance();
      Value value = values.get(outputs.size());
      Inputs computed =
          Inputs.computed(places(from.reads(), Inputs::reads), places(from.shows(), Inputs::shows));
      Inputs inputs = Inputs.allOf(List.of(computed, Inputs.of(value)));
      outputs.add(new Output(field.name(), inputs, value, outputs.size() < names.size()));
    }
    return outputs;
  }

  @Override
  public Value column(TableName table, String column, Row row) {
    ColumnOrTable place = new ColumnOrTable(table, column);
    return ephemeralValues.getOrDefault(place, Value.of(new Cell(row, place, true)));
  }

  /** A built-in function can only be told of a table in a string. */
  @Override
  public List<ColumnOrTable> readBy(Call call) {
    if (mentions.namesUserFunction(call.function().name())) {
      return List.of(ColumnOrTable.ANY_TABLE);
    }
    List<Expr.Text> strings = call.all(Expr.Text.class);
    return strings.stream()
        .flatMap(string -> mentions.tablesIn(string.text(), owner.name()).stream())
        .map(ColumnOrTable::anywhereIn)
        .toList();
  }

  private List<ColumnOrTable> places(
      Set<Origin> origins, Function<Inputs, List<ColumnOrTable>> behind) {
    return origins.stream()
        .map(origin -> new ColumnOrTable(origin.table(), origin.column()))
        .flatMap(
            place ->
                Optional.ofNullable(ephemeralColumns.get(place))
                    .map(behind)
                    .orElse(List.of(place))
                    .stream())
        .distinct()
        .toList();
  }

  /** A CTE has nowhere to carry a flag, so a flagged model's CTE is made a table. */
  private Query withoutFlaggedEphemerals(Query query) {
    List<Query.Cte> kept = new ArrayList<>();
    for (Query.Cte cte : query.with()) {
      Optional<DbtModel.Ephemeral> withFlags =
          ephemeral(cte.name()).filter(model -> !model.piiColumns().isEmpty());
      if (withFlags.isEmpty()) {
        kept.add(cte);
        continue;
      }
      Query body = cte.query();
      List<Query.Cte> visible = Stream.concat(kept.stream(), body.with().stream()).toList();
      addEphemeral(withFlags.get(), outputs(body.withCtes(visible), cte.columns()));
    }
    return query.withCtes(kept);
  }

  private Optional<DbtModel.Ephemeral> ephemeral(Identifier name) {
    return dbt.ephemerals().stream().filter(m -> m.cte().equalsIgnoreCase(name.text())).findFirst();
  }

  private Table addEphemeral(DbtModel.Ephemeral model, List<Output> outputs) {
    TableName name = new TableName("", model.cte());
    TableBuilder table = Table.builder(name);
    for (Output output : outputs) {
      List<Inputs> parts = new ArrayList<>(List.of(output.inputs()));
      Value value = output.value();
      if (model.flags(output.name())) {
        parts.add(Inputs.guessed(List.of(ColumnOrTable.OUTSIDE)));
        output.inputs().copies().forEach(cell -> flagged.add(cell.place()));
        value = value.and(value.fetching(ColumnOrTable.OUTSIDE));
      }
      ephemeralValues.merge(new ColumnOrTable(name, output.name()), value, Value::and);
      table.column(output.name(), "");
      ephemeralColumns.merge(
          new ColumnOrTable(name, output.name()),
          Inputs.allOf(parts),
          (first, second) -> Inputs.allOf(List.of(first, second)));
    }
    Table built = table.build();
    ephemerals.put(model.cte(), built);
    return built;
  }

  @Override
  public Table find(List<Identifier> path) {
    Optional<DbtModel.Ephemeral> model =
        path.size() == 1 ? ephemeral(path.get(0)) : Optional.empty();
    if (model.isPresent()) {
      return ephemeralTable(model.get(), path);
    }
    Table table = stored.find(path);
    read.add(table.name());
    return table;
  }

  @Override
  public boolean forView() {
    return stored.forView();
  }

  @Override
  public List<Column> columns(Table table) {
    return stored.columns(table);
  }

  /** Some manifests name an ephemeral model's CTE without inlining it. */
  private Table ephemeralTable(DbtModel.Ephemeral model, List<Identifier> path) {
    Table known = ephemerals.get(model.cte());
    if (known != null) {
      return known;
    }
    String sql = model.compiledSql();
    if (sql == null) {
      throw DefinitionTables.unknown(path);
    }
    // A model that reads itself then finds no columns, and does not recurse.
    addEphemeral(model, List.of());
    return addEphemeral(model, resolve(sql));
  }
}
