package warehousecontext.guard;

import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.rewrite.CastOutputs;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Printer;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** The printings of a checked query, for a backend that must adapt it to its result's types. */
public final class Variants {
  private final Query query;
  private final Analysis analysis;

  Variants(Query query, Analysis analysis) {
    this.query = query;
    this.analysis = analysis;
  }

  Analysis analysis() {
    return analysis;
  }

  String plain() {
    return print(query);
  }

  /** Each table that the query reads, once. */
  public List<Table> tables() {
    return analysis.tables();
  }

  /** SQL with the same columns and no rows. */
  public String withoutRows() {
    return print(query.withLimit(new Expr.Numeral("0")));
  }

  /** SQL that has the warehouse cast these outputs, counted from 0, to UNSIGNED. */
  public String withNumbers(Set<Integer> outputs) {
    return print(new CastOutputs(outputs, "UNSIGNED").apply(query, analysis));
  }

  private String print(Query variant) {
    Dialect dialect = analysis.dialect();
    String sql = Printer.print(variant, dialect, analysis.printedNames());
    if (dialect.has(Trait.VARIABLE_SUBSTITUTION) && sql.contains("${")) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED, "A name with ${ in it cannot be sent. Leave that column out.");
    }
    return sql;
  }
}
