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
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.TableName;

/**
 * Resolves the SQL that defines one table, with the resolver that an agent's SQL gets. Here, as for
 * the engine, hidden and unserved tables exist.
 */
final class DefinitionResolver implements Tables {
  private static final DbtModel NO_MODEL = new DbtModel(null, Map.of(), List.of(), Map.of());

  /** A column of the definition's result, and whether a column list names it. */
  record Output(String name, Inputs inputs, boolean listed) {}

  private final Catalog catalog;
  private final DefinitionTables stored;
  private final DbtModel dbt;
  private final Set<TableName> read = new LinkedHashSet<>();

  /** Ephemeral models by the name of their CTE, as tables of no schema. */
  private final Map<String, Table> ephemerals = new HashMap<>();

  private final Map<ColumnOrTable, Inputs> ephemeralColumns = new HashMap<>();

  DefinitionResolver(Catalog catalog, Table owner) {
    this.catalog = catalog;
    this.stored = new DefinitionTables(catalog, owner);
    this.dbt = Optional.ofNullable(owner.dbt()).orElse(NO_MODEL);
  }

  /** The result's columns in order; or throws a {@link Refusal}. */
  List<Output> resolve(String sql) {
    StoredSql text = StoredSql.of(sql, catalog.dialect(), catalog.userFunctions());
    Query query = new Parser(catalog.dialect()).parse(text.query(), Map.of());
    return outputs(withoutFlaggedEphemerals(query), text.columns());
  }

  /** The stored tables that the SQL resolved so far reads. */
  Set<TableName> tablesRead() {
    return read;
  }

  private List<Output> outputs(Query query, List<Identifier> names) {
    Analysis analysis = Resolver.analyse(query, catalog, this);
    new UncountedColumns(analysis, forView()).refuseAny();
    List<Output> outputs = new ArrayList<>();
    for (Field field : Field.renamed(analysis.outputs(), names, catalog.dialect())) {
      Provenance from = field.provenance();
      Inputs inputs =
          new Inputs(
              places(from.reads(), Inputs::reads), places(from.shows(), Inputs::shows), true);
      outputs.add(new Output(field.name(), inputs, outputs.size() < names.size()));
    }
    return outputs;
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
      Optional<DbtModel.Ephemeral> flagged =
          ephemeral(cte.name()).filter(model -> !model.piiColumns().isEmpty());
      if (flagged.isEmpty()) {
        kept.add(cte);
        continue;
      }
      Query body = cte.query();
      List<Query.Cte> visible = Stream.concat(kept.stream(), body.with().stream()).toList();
      addEphemeral(flagged.get(), outputs(body.withCtes(visible), cte.columns()));
    }
    return query.withCtes(kept);
  }

  private Optional<DbtModel.Ephemeral> ephemeral(Identifier name) {
    return dbt.ephemerals().stream().filter(m -> m.cte().equalsIgnoreCase(name.text())).findFirst();
  }

  private Table addEphemeral(DbtModel.Ephemeral model, List<Output> outputs) {
    TableName name = new TableName("", model.cte());
    Table.Builder table = Table.builder(name);
    for (Output output : outputs) {
      List<Inputs> parts = new ArrayList<>(List.of(output.inputs()));
      if (model.flags(output.name())) {
        parts.add(Inputs.guessed(List.of(ColumnOrTable.OUTSIDE)));
      }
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
