package warehousecontext.guard.metrics;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Aggregation;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Formulas;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Window;

/** Writes date arithmetic, aggregates and windows as one dialect does; see {@link Formulas}. */
final class Functions {
  private final Dialect dialect;
  private final DefinitionSql definitions;
  private final Formulas formulas;

  Functions(Dialect dialect, DefinitionSql definitions) {
    this.dialect = dialect;
    this.definitions = definitions;
    this.formulas = new Formulas(dialect);
  }

  Expr truncate(Expr time, Grain grain) {
    return formula("truncate " + type(grain), grain.label(), "", time);
  }

  Expr instant(Expr time) {
    return formula("instant", "", "", time);
  }

  Expr extract(Expr time, String part) {
    return formula("extract", part, "", time);
  }

  /** The time that is {@code count} units before the start of a period of this grain. */
  Expr before(Expr period, Grain grain, int count, Grain unit) {
    String name = type(unit.isFinerThan(grain) ? unit : grain) + " before";
    return switch (unit) {
      case WEEK -> formula(name, "day", Long.toString(7L * count), period);
      case QUARTER -> formula(name, "month", Long.toString(3L * count), period);
      case YEAR -> formula(name, "month", Long.toString(12L * count), period);
      default -> formula(name, unit.label(), Integer.toString(count), period);
    };
  }

  /** The one value in a group that is not null. PostgreSQL has no {@code max} of booleans. */
  Expr only(Expr value, boolean isBoolean) {
    return isBoolean ? formula("only boolean", "", "", value) : call("max", value);
  }

  /** A division that is never by zero, and never one of integers. */
  Expr ratio(Expr numerator, Expr denominator) {
    return formula("ratio", "", "", numerator, denominator);
  }

  Expr aggregate(Aggregation aggregation, Expr operand) {
    Aggregation.Kind kind = aggregation.kind();
    if (kind == Aggregation.Kind.MEDIAN || kind.isPercentile()) {
      String fraction = BigDecimal.valueOf(aggregation.fraction()).toPlainString();
      return formula(Words.lower(kind.name()).replace('_', ' '), "", fraction, operand);
    }
    return fill(new Aggregation(kind, "x", 0).sql(), operand);
  }

  /** A function that every dialect has. */
  Call call(String name, Expr... values) {
    return Call.of(dialect.function(name, SqlFunction.Kind.values()).orElseThrow(), values);
  }

  /** The value, or {@code fill} where it is null. */
  Expr filled(Expr value, @Nullable Long fill) {
    return fill == null ? value : call("coalesce", value, Trees.number(fill));
  }

  static Expr over(Call call, List<Expr> partition, Sort... order) {
    return call.withOver(new Window(null, partition, List.of(order), null));
  }

  private static String type(Grain grain) {
    return grain.isFinerThan(Grain.DAY) ? "time" : "date";
  }

  private Expr formula(String name, String unit, String number, Expr... operands) {
    String sql =
        formulas
            .find(name, unit)
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Code.UNSUPPORTED,
                        "metrics() cannot compute %s in %s."
                            .formatted(unit.isEmpty() ? "a " + name : unit + "s", dialect.name())));
    return fill(sql.replace("$n", number), operands);
  }

  /** Puts trees in the places of x and y, so that no operand is ever text. */
  private Expr fill(String sql, Expr... operands) {
    return Trees.mapNames(
        definitions.parse(sql), dialect, name -> operands["xy".indexOf(name.last().text())]);
  }
}
