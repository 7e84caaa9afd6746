package warehousecontext.guard.privacy;

/** The ways in which a query can use a column. */
public enum Use {
  /** A whole item of the statement's own select list, which is masked. */
  RETURNED(true, "as an output"),
  /** A whole item of an inner select list. */
  PASSED_ON(true, "as a subquery's column"),
  /** A whole item of a recursive CTE, which its next step reads. */
  RECURSES(true, "as a recursive CTE's column"),
  /** The argument of {@code count}, which shows only whether it is null. */
  COUNTED(true, "in a count"),
  NULL_TESTED(true, "in IS NULL"),
  /** Part of a select item that only joins text, or of one of the {@link IdleColumns}. */
  CONCATENATED(true, "in a concatenation"),
  /** One of the {@link RidingKeys}. */
  RIDING(true, "beside its table's key"),
  /** Compared only with columns that, like itself, the catalog marks {@code match: true}. */
  MATCHED(true, "in a match"),

  COMPUTED("in an expression"),
  WHERE("in WHERE"),
  HAVING("in HAVING"),
  QUALIFY("in QUALIFY"),
  JOIN_CONDITION("in a join condition"),
  TABLE_FUNCTION("in a table function"),
  VALUES("in VALUES"),
  LIMIT("in LIMIT"),
  OFFSET("in OFFSET"),
  PARTITION_KEY("in PARTITION BY"),
  SORT_KEY("in ORDER BY"),
  GROUP_KEY("in GROUP BY"),
  /** It cannot ride along: a subtotal's row would get a value where it has null. */
  ROLLUP_KEY("in GROUP BY with ROLLUP, CUBE or GROUPING SETS"),
  GROUPED_ITEM("in the select list of a grouped query"),
  DISTINCT("under DISTINCT"),
  DISTINCT_KEY("in DISTINCT ON"),
  SUBQUERY_VALUE("as a subquery's value; join its table"),
  PIVOT_KEY("to name a pivot's columns"),
  PIVOT_GROUP("in a pivot, which groups by each column that it does not aggregate"),
  UNPIVOTED("in UNPIVOT"),
  /** How many rows a block holds depends on the length of their values. */
  SAMPLED_BY_PLACE("in a sample by block or with a seed; sample by row, without one"),
  /** Compared by the set operator that fills the blank. */
  SET_OPERATION("under %s; only a plain UNION ALL can carry it"),
  /** A column of UNION ALL is masked whole, so it must hold PII alone, and need no conversion. */
  APPENDED_TO_OTHERS("in a UNION ALL with other kinds of value"),
  /** The count would tell which values two different columns have in common. */
  COUNTED_WITH_OTHERS("in a distinct count over several columns' values; count each alone"),
  /** A warehouse joins a subquery to the rows around it by such values, whose hashes order them. */
  CORRELATED("from within a subquery");

  /** Whether a personal column may be used so. */
  final boolean allowed;

  /** What follows "cannot be used". */
  final String phrase;

  Use(String phrase) {
    this(false, phrase);
  }

  Use(boolean allowed, String phrase) {
    this.allowed = allowed;
    this.phrase = phrase;
  }
}
