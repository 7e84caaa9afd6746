package warehousecontext.guard;

import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.rewrite.CastOutputs;
import warehousecontext.guard.rewrite.CutOutputs;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Printer;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;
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

  /** The types of the stored columns that the outputs are made from. */
  public Stream<String> sourceTypes() {
    return analysis.outputs().stream()
        .flatMap(output -> output.provenance().reads().stream())
        .map(Origin::type);
  }

  /** Whether it calls a function that can give a much longer value than it is given. */
  public boolean lengthens() {
    return analysis.functions().stream()
        .anyMatch(f -> f.grows() || f.has(SqlFunction.Flag.GATHERS));
  }

  /** Whether the warehouse can cut this output, counted from 0, and give the same rows. */
  public boolean mayCut(int output) {
    return CutOutputs.isHarmless(query, output);
  }

  /** SQL with the same columns and no rows. */
  public String withoutRows() {
    return print(query.withLimit(new Expr.Numeral("0")));
  }

  /** SQL that has the warehouse cast some outputs and cut others. */
  public String with(CastOutputs casts, CutOutputs cuts) {
    return print(cuts.apply(casts.apply(query, analysis), analysis));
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
