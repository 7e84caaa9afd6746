package warehousecontext.guard;

/** The sizes past which a query is refused, before it can exhaust the guard or the warehouse. */
public enum Limit {
  LENGTH(100_000, "characters", "Shorten it; a long IN list can often be a range or a join."),
  NESTING(100, "levels of nesting", "Name the inner parts in a WITH clause."),
  OPERATORS(500, "operators in one expression", "Split it over several columns of a CTE."),
  CONDITIONS(3_000, "conditions in one expression", "Use IN (…) in place of many ORs."),
  BRANCHES(500, "branches in one set operation", "Use VALUES for literal rows."),
  JOINS(200, "joins in one FROM", "Split it up."),
  SOURCES(2_000, "tables, subqueries and table functions", "Split it up."),
  RELATIONS(1_000, "tables to read, counting a CTE's once for each use", "Split it up."),
  COLUMNS(20_000, "columns in one select list or FROM", "Name the columns in place of *."),
  BUILT_TEXT(100_000_000, "characters of repeated or padded text", "Build shorter values."),
  REASONING(3_000_000, "steps of checking its aggregates against its joins", "Split it up."),
  EXPANSION(
      200_000,
      "terms once stars, aliases and named windows are expanded",
      "Name the columns in place of *, and compute a reused value once in a CTE.");

  private final int most;
  private final String unit;
  private final String advice;

  Limit(int most, String unit, String advice) {
    this.most = most;
    this.unit = unit;
    this.advice = advice;
  }

  public int most() {
    return most;
  }

  /** Refuses the query if {@code amount} is past this limit. */
  public void check(long amount) {
    if (amount > most) {
      throw new Refusal(
          Refusal.Code.TOO_LARGE, "The query has more than " + most + " " + unit + ". " + advice);
    }
  }
}
