package warehousecontext.guard.privacy;

import java.util.List;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.PiiKind;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;

/** Refuses the uses of PII that could show its values, and says what to write instead. */
public final class PiiCheck {
  private static final String UNTRACED =
      "%s.%s cannot be used %s. The SQL that defines %1$s cannot be traced and may read personal"
          + " data, so its columns are masked. Query the tables that it is made from.";
  private static final String PERSONAL =
      "%s.%s is personal data and cannot be used %s. It can be selected, and reads '***', or"
          + " counted: count(%2$s) for values that are not null, or count(DISTINCT %2$s). ";
  private static final String USE_AN_ID =
      "Filter, join, group and sort by another column, such as an id.";
  private static final String REGROUP =
      "Leave it out of both GROUP BY and the select list, and group by another column, such as an"
          + " id.";
  private static final String COUNT_NULLS =
      "The nulls number count(*) - count(%2$s). For their rows, GROUP BY an id with HAVING"
          + " count(%2$s) = 0.";

  private PiiCheck() {}

  public static void refuseMisuse(List<PiiUse> uses, Analysis analysis) {
    for (PiiUse use : uses) {
      if (!use.use().allowed) {
        throw refusal(use, analysis);
      }
    }
  }

  private static Refusal refusal(PiiUse use, Analysis analysis) {
    Origin origin = use.origin();
    String message = isUntraced(origin, analysis.catalog()) ? UNTRACED : PERSONAL + advice(use);
    return new Refusal(
        Refusal.Code.PII,
        message.formatted(
            analysis.dialect().identifier(origin.table().name()),
            analysis.dialect().identifier(origin.column()),
            use.use().phrase.formatted(use.construct())));
  }

  private static String advice(PiiUse use) {
    if (use.nullTest()) {
      return COUNT_NULLS;
    }
    return switch (use.use()) {
      case GROUP_KEY, GROUPED_ITEM -> REGROUP;
      case PIVOT_GROUP -> "Pivot a subquery that selects only the columns needed.";
      default -> USE_AN_ID;
    };
  }

  private static boolean isUntraced(Origin origin, Catalog catalog) {
    return catalog
        .table(origin.table())
        .flatMap(table -> table.column(origin.column()))
        .filter(column -> column.piiEvidence().contains(PiiKind.UNTRACED))
        .isPresent();
  }
}
