package warehousecontext.lineage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Lineage;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.sql.Trait;

/**
 * Where one catalog's data comes from: through views, dbt models, generated columns, partitions and
 * foreign keys. PII is traced at once, and lineage when it is asked for. Any thread may call it.
 */
public final class Tracer implements Lineage.Graph {
  /** A stored column that another is made from. */
  public record Source(TableName table, String column) {}

  /** A place on the way to the sources, and the last visible one before it. */
  private record Step(ColumnOrTable place, ColumnOrTable lastVisible) {}

  private final Catalog catalog;
  private final Mentions mentions;
  private final Derivations derivations;
  private final Map<ColumnOrTable, Set<ColumnOrTable>> causes;
  private final Map<TableName, List<TableName>> partitions = new HashMap<>();

  private final List<TableName> personalViews;
  private final @Nullable Copies copies;

  private Tracer(Catalog merged, @Nullable Tracer earlier) {
    mentions = new Mentions(merged);
    derivations = new Derivations(merged, mentions);
    if (earlier != null) {
      derivations.reuse(earlier.derivations);
    }
    PiiSpread spread =
        new PiiSpread(merged, mentions, derivations, earlier == null ? Map.of() : earlier.causes);
    causes = spread.causes();
    catalog = spread.marked();
    copies =
        catalog.dialect().has(Trait.LATE_TAGS) ? new Copies(catalog, mentions, derivations) : null;
    personalViews =
        catalog.allTables().stream()
            .filter(
                table -> table.isView() && table.columns().stream().anyMatch(Tracer::isPersonal))
            .map(Table::name)
            .toList();
    for (Table table : merged.allTables()) {
      for (TableName whole : table.storage().partitionOf()) {
        partitions.computeIfAbsent(whole, n -> new ArrayList<>()).add(table.name());
      }
    }
  }

  public static Tracer of(Catalog merged) {
    return new Tracer(merged, null);
  }

  /** Whether {@link #of} could mask a column that has codes. It parses nothing. */
  public static boolean mayMaskCodes(Catalog merged) {
    return PiiSpread.mayReachCodes(merged);
  }

  /** Traces the catalog that replaces this one. What can no longer be traced stays masked. */
  public Tracer next(Catalog merged) {
    return new Tracer(merged, this);
  }

  /** The catalog with derived PII marked, which is the one to guard with. */
  public Catalog catalog() {
    return catalog;
  }

  /** What the catalog file states, or else what dbt states and the table's SQL reads. */
  @Override
  public List<TableName> parents(TableName name) {
    Table table = catalog.table(name).orElse(null);
    if (table == null) {
      return List.of();
    }
    Set<TableName> parents = new LinkedHashSet<>(table.sources().upstream());
    if (!table.sources().upstreamCurated()) {
      Derivation derivation = derivations.of(name);
      // Mere names are a guess, which is not needed beside dbt's word.
      if (derivation.obstacle() == null || parents.isEmpty()) {
        parents.addAll(derivation.tables());
      }
    }
    return List.copyOf(parents);
  }

  /** The tables that its SQL reads or, if that cannot be traced, names. */
  public List<TableName> reads(TableName name) {
    return List.copyOf(derivations.of(name).tables());
  }

  @Override
  public List<TableName> children(TableName name) {
    return mentions.possibleReaders(name).stream()
        .filter(reader -> parents(reader).contains(name))
        .toList();
  }

  /** These tables, and every table whose flags could make a column of theirs personal. */
  public Set<TableName> withAncestors(Collection<TableName> tables) {
    Set<TableName> found = new LinkedHashSet<>();
    Deque<TableName> waiting = new ArrayDeque<>(tables);
    while (!waiting.isEmpty()) {
      Table table = catalog.table(waiting.remove()).orElse(null);
      if (table != null && found.add(table.name())) {
        waiting.addAll(Mentions.knownParents(table));
        waiting.addAll(derivations.of(table.name()).tables());
        waiting.addAll(partitions.getOrDefault(table.name(), List.of()));
        waiting.addAll(table.storage().partitionOf());
        waiting.addAll(table.storage().rowTypes().values());
        table.foreignKeys().forEach(key -> waiting.add(key.target()));
      }
    }
    return found;
  }

  /**
   * The tables that may hold a personal copy of what these tables show, as far as a warehouse's
   * first reading leaves that open. If it lacks tags, that is each table with a copy. Otherwise it
   * is each view with a personal column, whose SQL may show that any table holds its original.
   */
  public Collection<TableName> possibleCopies(Collection<TableName> tables) {
    return copies == null ? personalViews : copies.of(tables);
  }

  private static boolean isPersonal(Column column) {
    return column.pii() && !column.piiEvidence().equals(Set.of(PiiKind.UNLISTED));
  }

  /**
   * The columns that this one comes from in the end. Where the trail ends in something hidden or
   * unserved, the last visible column on it stands in.
   */
  public List<Source> sources(TableName table, String column) {
    ColumnOrTable start = new ColumnOrTable(table, column);
    Set<ColumnOrTable> ends = new LinkedHashSet<>();
    Set<Step> seen = new HashSet<>();
    Deque<Step> waiting = new ArrayDeque<>(List.of(new Step(start, start)));
    while (!waiting.isEmpty()) {
      Step step = waiting.remove();
      List<ColumnOrTable> inputs = inputs(step.place);
      if (inputs.isEmpty()) {
        ends.add(step.lastVisible);
      }
      inputs.stream()
          .map(input -> new Step(input, isVisible(input) ? input : step.lastVisible))
          .filter(seen::add)
          .forEach(waiting::add);
    }
    ends.remove(start);
    return ends.stream().map(end -> new Source(end.table(), column(end).name())).toList();
  }

  /** Why the SQL of a view or dbt model cannot be traced. It may name hidden things. */
  public Optional<String> obstacle(TableName table) {
    return Optional.ofNullable(derivations.of(table).obstacle());
  }

  /** Whether SQL shows what a column of a view or dbt model is made from. */
  public boolean traces(TableName table, String column) {
    return derivations.of(table).of(column).traced();
  }

  private List<ColumnOrTable> inputs(ColumnOrTable place) {
    Table table = catalog.table(place.table()).orElseThrow();
    Column column = column(place);
    Derivation.Inputs inputs =
        column.generatedAs() == null
            ? derivations.of(table.name()).of(column.name())
            : derivations.ofGenerated(table, column);
    return inputs.reads().stream().filter(input -> !input.equals(place)).toList();
  }

  private boolean isVisible(ColumnOrTable place) {
    return catalog.table(place.table()).filter(catalog::isVisible).isPresent()
        && !column(place).hidden();
  }

  private Column column(ColumnOrTable place) {
    return Optional.ofNullable(place.column())
        .flatMap(name -> catalog.table(place.table()).flatMap(table -> table.column(name)))
        .orElseThrow();
  }
}
