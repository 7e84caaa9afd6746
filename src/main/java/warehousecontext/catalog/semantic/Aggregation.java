package warehousecontext.catalog.semantic;

/**
 * An aggregate of one expression.
 *
 * @param fraction which percentile, from 0 to 1; for the other kinds it means nothing
 */
public record Aggregation(Kind kind, String operand, double fraction) {
  /** The aggregates of dbt. */
  public enum Kind {
    SUM("sum(%s)"),
    MIN("min(%s)"),
    MAX("max(%s)"),
    AVERAGE("avg(%s)"),
    MEDIAN("median(%s)"),
    COUNT("count(%s)"),
    COUNT_DISTINCT("count(DISTINCT %s)"),
    SUM_BOOLEAN("sum(CASE WHEN %s THEN 1 ELSE 0 END)"),
    PERCENTILE("percentile_cont(%2$s) WITHIN GROUP (ORDER BY %1$s)"),
    DISCRETE_PERCENTILE("percentile_disc(%2$s) WITHIN GROUP (ORDER BY %1$s)"),
    APPROXIMATE_PERCENTILE("approx_percentile(%s, %s)");

    private final String sql;

    Kind(String sql) {
      this.sql = sql;
    }

    /** Whether dialects have different ways to write it. */
    public boolean isPercentile() {
      return this == PERCENTILE || this == DISCRETE_PERCENTILE || this == APPROXIMATE_PERCENTILE;
    }
  }

  /** As standard SQL. */
  public String sql() {
    // A comment at the end of the operand must not swallow the closing bracket.
    return kind.sql.formatted(operand.contains("--") ? operand + "\n" : operand, fraction);
  }
}
