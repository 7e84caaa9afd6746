package warehousecontext.guard.privacy;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.PiiKind;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Label;

/**
 * Refuses the uses of PII that could show its values. It says what to write instead, and which line
 * of the catalog would open what was asked for.
 */
public final class PiiCheck {
  private static final String UNTRACED =
      "%s.%s cannot be used %s. The SQL that defines %1$s cannot be traced and may read personal"
          + " data, so its columns are masked. Query the tables that it is made from. ";
  private static final String PERSONAL =
      "%s.%s is personal data and cannot be used %s. It can be selected, and reads '***', tested with"
          + " IS NULL, or counted: count(%2$s) or count(DISTINCT %2$s). ";

  /** The uses that {@code match: true} allows, or allows between two such columns. */
  private static final Set<Use> OPENED_BY_MATCH =
      EnumSet.of(
          Use.GROUP_KEY,
          Use.DISTINCT,
          Use.SET_OPERATION,
          Use.JOIN_CONDITION,
          Use.PARTITION_KEY,
          Use.COUNTED_WITH_OTHERS);

  private PiiCheck() {}

  public static void refuseMisuse(List<PiiUse> uses, Analysis analysis) {
    for (PiiUse use : uses) {
      if (!use.use().allowed) {
        throw new Refusal(Refusal.Code.PII, message(use, analysis));
      }
    }
  }

  private static String message(PiiUse use, Analysis analysis) {
    Dialect dialect = analysis.dialect();
    Origin origin = use.origin();
    Column column =
        analysis
            .catalog()
            .table(origin.table())
            .flatMap(t -> t.column(origin.column()))
            .orElseThrow();
    boolean untraced = column.piiEvidence().contains(PiiKind.UNTRACED);
    return (untraced ? UNTRACED : PERSONAL)
            .formatted(
                dialect.identifier(origin.table().name()),
                dialect.identifier(origin.column()),
                use.use().phrase.formatted(use.construct()))
        + (untraced ? "" : advice(use))
        + "In the catalog, under the columns of %s, the operator can add %s"
            .formatted(
                analysis.catalog().displayName(origin.table()), lines(use, column, analysis));
  }

  private static String advice(PiiUse use) {
    if (use.origin().matchable() && use.use() != Use.SORT_KEY) {
      return "It can be grouped by, or compared with = to another column that has match: true. ";
    }
    return switch (use.use()) {
      case GROUP_KEY -> "Group by its table's key too, or by another column. ";
      case GROUPED_ITEM -> "Put it in GROUP BY beside its table's key, or leave it out. ";
      case PIVOT_GROUP -> "Pivot a subquery that selects only the columns needed. ";
      default -> "Filter, join, group and sort by another column, such as an id. ";
    };
  }

  private static String lines(PiiUse use, Column column, Analysis analysis) {
    Expr within = use.within();
    String line =
        within == null && OPENED_BY_MATCH.contains(use.use()) && !column.matchable()
            ? "`%s: { match: true }`".formatted(column.name())
            : "`%s_part: { sql: \"%s\", pii: false }` for a harmless part of it"
                .formatted(column.name(), sql(within, use.origin(), analysis));
    return column.piiEvidence().contains(PiiKind.DECLARED)
        ? line + "."
        : line + ", or `%s: { pii: false }` if it is not personal.".formatted(column.name());
  }

  /** The agent's own expression, if it is one of that stored column alone and fits in the line. */
  private static String sql(@Nullable Expr within, Origin origin, Analysis analysis) {
    if (within == null
        || within.any(
            part ->
                part instanceof Expr.Subquery
                    || part instanceof Expr.Lambda
                    || (part instanceof Expr.Column column
                        && !(column.name().equals(origin.column())
                            && Dialect.isPlain(column.name()))))) {
      return "…";
    }
    String sql = Label.of(within, analysis.dialect());
    return sql.matches("[^\"\\\\…]*") ? sql : "…";
  }
}
