package warehousecontext.guard;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.order.Steering;
import warehousecontext.guard.suspects.Suspects;
import warehousecontext.sql.TableName;

/** SQL that has passed every check. Only the guard can make one, and only one can be run. */
public final class GuardedQuery {
  /**
   * A column of the result. A masked one reads {@code '***'}.
   *
   * @param cleared whether it comes only from columns with {@code pii: false}
   */
  public record Output(String name, boolean masked, boolean cleared) {}

  private final String sql;
  private final int maxRows;
  private final List<Output> outputs;
  private final List<TableName> tables;
  private final boolean readsPiiTable;
  private final boolean screened;
  private final List<Warning> warnings;
  private final Steering steering;
  private final @Nullable GuardedQuery shortcut;
  private final Metadata checkedAgainst;
  private final @Nullable Variants variants;

  GuardedQuery(
      String sql,
      int maxRows,
      List<Output> outputs,
      List<TableName> tables,
      boolean readsPiiTable,
      boolean screened,
      List<Warning> warnings,
      Steering steering,
      @Nullable GuardedQuery shortcut,
      Metadata checkedAgainst,
      @Nullable Variants variants) {
    this.sql = sql;
    this.maxRows = maxRows;
    this.outputs = List.copyOf(outputs);
    this.tables = List.copyOf(tables);
    this.readsPiiTable = readsPiiTable;
    this.screened = screened;
    this.warnings = List.copyOf(warnings);
    this.steering = steering;
    this.shortcut = shortcut;
    this.checkedAgainst = checkedAgainst;
    this.variants = variants;
  }

  /** The printed query. It asks for one row more than {@link #maxRows()}, to show truncation. */
  public String sql() {
    return sql;
  }

  public Optional<Variants> variants() {
    return Optional.ofNullable(variants);
  }

  public int maxRows() {
    return maxRows;
  }

  public List<Output> outputs() {
    return outputs;
  }

  /** Each table that the query reads, once. */
  public List<TableName> tables() {
    return tables;
  }

  /** Whether a table read has PII or hidden columns, which an error message could quote. */
  public boolean readsPiiTable() {
    return readsPiiTable;
  }

  /** Whether identifiers in its errors, and in its outputs that are not cleared, are redacted. */
  public boolean screened() {
    return screened;
  }

  /** The same query without the last net, for the operator's commands that look for identifiers. */
  public GuardedQuery unscreened() {
    return new GuardedQuery(
        sql,
        maxRows,
        outputs,
        tables,
        readsPiiTable,
        false,
        warnings,
        steering,
        shortcut,
        checkedAgainst,
        variants);
  }

  /** What the backend must keep its engine from doing, or PII could show in the order of rows. */
  public Steering steering() {
    return steering;
  }

  /** A quicker form of this query, to run if the engine's plan for it obeys its own steering. */
  public Optional<GuardedQuery> shortcut() {
    return Optional.ofNullable(shortcut);
  }

  /** The conditions that could explain an empty answer. */
  public Optional<Suspects> suspects() {
    return variants().map(printings -> new Suspects(printings.analysis()));
  }

  /** A stored column as an agent would write it, with its table, if it may filter on it. */
  public Optional<String> openColumn(TableName name, String stored) {
    if (variants == null) {
      return Optional.empty();
    }
    Catalog catalog = variants.analysis().catalog();
    return catalog
        .table(name)
        .filter(catalog::isVisible)
        .flatMap(table -> table.column(stored).filter(column -> !table.conceals(column)))
        .map(column -> catalog.displayName(name) + "." + catalog.dialect().identifier(stored));
  }

  public List<Warning> warnings() {
    return warnings;
  }

  /** The very reading of the warehouse for which it is safe. */
  public Metadata checkedAgainst() {
    return checkedAgainst;
  }
}
