package warehousecontext.guard.privacy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Provenance;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Judges the columns of a set operation. Each is masked whole, so one that holds PII must hold
 * nothing else, and must need no conversion, which could fail for a telling reason.
 *
 * @param recursive whether each step is converted to the type of the first, length and all
 */
record UnionColumns(Analysis analysis, boolean recursive) {
  /** The values of those columns that mix kinds. */
  List<Expr> mixed(List<Query.Select> selects) {
    Concatenations concatenations = new Concatenations(analysis);
    List<Expr> mixed = new ArrayList<>();
    for (int i = 0; i < selects.get(0).items().size(); i++) {
      int position = i;
      List<Expr> values =
          selects.stream()
              .filter(select -> position < select.items().size())
              .map(select -> select.items().get(position).value())
              .filter(value -> recursive || !value.equals(Expr.Keyword.NULL))
              .toList();
      if (!values.stream().allMatch(concatenations::isPersonal) && !areAlike(values)) {
        values.stream()
            .filter(value -> value instanceof Expr.Column || concatenations.isPersonal(value))
            .forEach(mixed::add);
      }
    }
    return mixed;
  }

  /** Whether the values are only unchanged personal columns of one type. */
  private boolean areAlike(List<Expr> values) {
    Set<String> types = new HashSet<>();
    for (Expr value : values) {
      if (!(value instanceof Expr.Column column)) {
        return false;
      }
      Provenance from = analysis.field(column).provenance();
      if (!from.verbatim()
          || !from.reads().stream().allMatch(Origin::concealed)
          || (recursive && from.reads().isEmpty())) {
        return false;
      }
      from.reads().forEach(origin -> types.add(recursive ? origin.type() : withoutLength(origin)));
    }
    return types.size() == 1;
  }

  private static String withoutLength(Origin origin) {
    return origin.type().replaceFirst("\\(\\d+\\)$", "").toLowerCase(Locale.ROOT);
  }
}
