package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/**
 * The result columns of a statement's {@code metrics()} that are periods, so that the queries which
 * read them get {@link PeriodLiterals} too.
 *
 * <p>{@code WITH m AS (SELECT metric_time__year AS y, … FROM metrics() …) SELECT … FROM m WHERE y
 * >= 2024}
 */
final class ReportedPeriods {
  private final Catalog catalog;
  private final Map<String, Grain> byName = new HashMap<>();

  /** Leaves nested queries as they are. */
  private static class OneLevel extends Rewriter {
    @Override
    public Query query(Query inner) {
      return inner;
    }

    Query partsOf(Query query) {
      return super.query(query);
    }
  }

  ReportedPeriods(Catalog catalog) {
    this.catalog = catalog;
  }

  void add(Identifier column, Grain grain) {
    byName.put(Words.lower(column.text()), grain);
  }

  /**
   * Checks the conditions of a query that has this FROM, and not those of the queries inside it.
   */
  Query checked(Query query, @Nullable From from) {
    if (byName.isEmpty()) {
      return query;
    }
    PeriodLiterals literals = new PeriodLiterals(catalog.dialect(), name -> grain(name, from));
    return new OneLevel() {
      @Override
      public Expr expr(Expr expr) {
        return literals.checked(expr);
      }
    }.partsOf(query);
  }

  private Optional<Grain> grain(Expr.Name name, @Nullable From from) {
    return Optional.ofNullable(byName.get(Words.lower(name.last().text())))
        .filter(grain -> from != null && !stores(from, name.last()));
  }

  /** Names are not resolved yet, so a stored table with such a column may be the one meant. */
  private boolean stores(From from, Identifier column) {
    List<From.Named> tables = new ArrayList<>();
    new OneLevel() {

      @Override
      public From from(From part) {
        if (part instanceof From.Named named) {
          tables.add(named);
        }
        return super.from(part);
      }
    }.from(from);
    return tables.stream()
        .flatMap(table -> catalog.find(table.path()).stream())
        .anyMatch(table -> catalog.lookupColumn(table, column.toString()).isPresent());
  }
}
