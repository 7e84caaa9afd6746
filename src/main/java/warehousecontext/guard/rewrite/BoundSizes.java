package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.SqlFunction.Role;

/**
 * Bounds the calls that build a value of any size that they are asked for. A database server builds
 * it in its own memory, which no setting of a session limits.
 *
 * <p>{@code SELECT repeat('x', 1000000000)} is refused here. A size that comes from the data is
 * bounded in the query, where the dialect has a {@link Dialect.Setting#REFUSED_SIZE}.
 */
public record BoundSizes() implements Rewrite {
  private static final int BYTES_A_NUMBER = 8;
  private static final int BYTES_A_CHARACTER = 4;
  private static final Pattern WIDTH =
      Pattern.compile("%(?:\\d++\\$)?[-#+ 0,(<]*+(\\d*+)\\.?(\\d*+)");

  @Override
  public Query apply(Query query, Analysis analysis) {
    if (analysis.functions().stream().noneMatch(SqlFunction::grows)) {
      return query;
    }
    List<Call> calls = query.all(Call.class);
    calls.removeIf(call -> !call.function().grows());
    Limit.BUILT_TEXT.check((long) calls.stream().mapToDouble(BoundSizes::size).sum());

    Dialect dialect = analysis.dialect();
    String refused = dialect.setting(Dialect.Setting.REFUSED_SIZE).orElse(null);
    if (refused == null || calls.isEmpty()) {
      return query;
    }
    return new AtRunTime(dialect, refused, Limit.BUILT_TEXT.most() / calls.size()).query(query);
  }

  /** The bytes that the constants alone put into a value. */
  private static double size(Expr value) {
    if (value instanceof Expr.Text text) {
      return text.text().length();
    }
    double parts = value.children().stream().mapToDouble(BoundSizes::size).sum();
    if (!(value instanceof Call call)) {
      return parts;
    }
    if (call.has(Flag.RANGE)) {
      return BYTES_A_NUMBER * members(call.values());
    }
    if (call.has(Flag.FORMATS)) {
      return parts + widths(call);
    }
    if (call.function().grows()) {
      return Math.max(Math.max(1, parts) * argument(call, Role.TIMES), argument(call, Role.LENGTH));
    }
    return call.has(Flag.SHRINKS) ? 0 : parts;
  }

  /** The sum of the widths and precisions in a format, which only a literal shows. */
  private static double widths(Call call) {
    if (call.values().isEmpty()
        || !(call.values().get(0).unwrapped() instanceof Expr.Text format)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "Give %s its format as one string. To choose among several, use CASE around the calls."
              .formatted(call.function().name()));
    }
    return WIDTH
        .matcher(format.text())
        .results()
        .mapToDouble(
            found ->
                Double.parseDouble("0" + found.group(1)) + Double.parseDouble("0" + found.group(2)))
        .sum();
  }

  /** How many lie from a start to a stop by a step; 0 unless all three are known. */
  private static double members(List<Expr> range) {
    double[] numbers = range.stream().mapToDouble(bound -> number(bound, Double.NaN)).toArray();
    double members =
        numbers.length < 2 ? 0 : (numbers[1] - numbers[0]) / (numbers.length > 2 ? numbers[2] : 1);
    return Double.isFinite(members) ? Math.abs(members) : 0;
  }

  private static double argument(Call call, Role role) {
    int position = call.function().positionOf(role);
    return position == 0 || position > call.values().size()
        ? 0
        : number(call.values().get(position - 1), 1);
  }

  /** A number, or a product of numbers; anything else counts as {@code unknown}. */
  private static double number(Expr written, double unknown) {
    Expr value = written.unwrapped();
    if (value instanceof Expr.Numeral numeral) {
      return Double.parseDouble(numeral.text().replaceFirst("[A-Z]+$", ""));
    }
    if (value instanceof Cast cast) {
      return number(cast.value(), unknown);
    }
    if (!(value instanceof Expr.Chain chain)
        || chain.parts().stream()
            .anyMatch(p -> p instanceof Operator op && !op.text().equals("*"))) {
      return unknown;
    }
    return chain.parts().stream()
        .filter(part -> !(part instanceof Operator))
        .mapToDouble(factor -> number(factor, unknown))
        .reduce(1, (a, b) -> a * b);
  }

  /**
   * Raises a size that is past a call's share to one that the engine refuses before it allocates.
   *
   * <p>{@code repeat(s, greatest(n, (octet_length(s)::BIGINT * n > share)::INT * refused))}
   */
  private static final class AtRunTime extends Rewriter {
    private final Dialect dialect;
    private final String refused;
    private final long share;

    /** Arguments are written out again, so each level of nested calls doubles the query. */
    private long copied;

    AtRunTime(Dialect dialect, String refused, long share) {
      this.dialect = dialect;
      this.refused = refused;
      this.share = share;
    }

    @Override
    public Expr expr(Expr written) {
      Expr expr = super.expr(written);
      if (!(expr instanceof Call call)) {
        return expr;
      }
      int times = call.function().positionOf(Role.TIMES);
      int at = Math.max(times, call.function().positionOf(Role.LENGTH)) - 1;
      List<Expr> values = new ArrayList<>(call.values());
      if (at < 0
          || at >= values.size()
          || isStated(values.get(at), times > 0 ? values.get(0) : null)) {
        return expr;
      }
      Expr each = times > 0 ? call("octet_length", values.get(0)) : numeral(BYTES_A_CHARACTER);
      Expr tooLarge =
          Expr.Chain.of(
              new Cast(each, "BIGINT", Cast.Form.CAST),
              Operator.infix("*"),
              values.get(at).asOperand(),
              Operator.infix(">"),
              numeral(share));
      spend(tooLarge);
      Expr raised =
          Expr.Chain.of(
              new Cast(tooLarge, "INT", Cast.Form.CAST),
              Operator.infix("*"),
              new Expr.Numeral(refused));
      values.set(at, call("greatest", values.get(at), raised));
      return call.withValues(values);
    }

    private static boolean isStated(Expr count, @Nullable Expr repeated) {
      return count instanceof Expr.Numeral && (repeated == null || repeated instanceof Expr.Text);
    }

    private void spend(Expr copy) {
      for (Expr term : copy.all(Expr.class)) {
        copied += term instanceof Expr.Text text ? text.text().length() + 1 : 1;
      }
      Limit.EXPANSION.check(copied);
    }

    private Expr call(String name, Expr... values) {
      return Call.of(dialect.function(name, SqlFunction.Kind.SCALAR).orElseThrow(), values);
    }

    private static Expr numeral(long number) {
      return new Expr.Numeral(Long.toString(number));
    }
  }
}
