package warehousecontext.lineage;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.guard.resolve.SpreadColumns;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Finds where a definition may have more columns than the resolver has counted: some functions
 * yield one for each field of a struct, or two for a map. An agent's SQL is printed so that the
 * warehouse rejects those, but a definition runs as its author wrote it.
 */
final class UncountedColumns {

  private static final Pattern LIST_STRUCTURE = Pattern.compile("(?i)\\s*(?:\\[|array<)");
  private static final Pattern LIST_TYPE = Pattern.compile("(?is)array<.*|.*\\[\\d*]");

  private final Analysis analysis;
  private final boolean namesAllColumns;

  /**
   * Checks one definition.
   *
   * @param namesAllColumns whether the warehouse printed it, and so listed the columns of a zip
   */
  UncountedColumns(Analysis analysis, boolean namesAllColumns) {
    this.analysis = analysis;
    this.namesAllColumns = namesAllColumns;
  }

  /** Throws a {@link Refusal} if the columns of {@code owner}'s definition cannot be counted. */
  void refuseAny(Query written, Table owner) {
    if (analysis.calls(Flag.UNLISTED)) {
      checkUnlisted(written, owner);
    }
    analysis.selects().forEach(query -> query.selects().get(0).items().forEach(this::checkItem));
    for (Relation relation : analysis.relations().values()) {
      if (relation.source() instanceof From.Generated generated) {
        checkCall(generated.call(), relation.fields());
      }
    }
  }

  /** Nothing is known of the columns of such a function, but a star or a view would show them. */
  private void checkUnlisted(Query written, Table owner) {
    List<Expr.Star> stars = written.all(Expr.Star.class);
    boolean inFrom =
        analysis.functions().stream()
            .anyMatch(f -> f.has(Flag.UNLISTED) && f.kind() == SqlFunction.Kind.TABLE);
    if ((inFrom && !stars.isEmpty())
        || (namesAllColumns && analysis.outputs().size() < owner.storedColumns().size())) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "A function may yield several columns here. Select them by name.");
    }
  }

  private void checkItem(Query.Item item) {
    if (!(item.value().unwrapped() instanceof Call call)
        || call.function().kind() != SqlFunction.Kind.UNNEST) {
      return;
    }
    List<Expr> values = call.values();
    if (call.has(Flag.SLICED)) {
      require(values.size() == 1 && isList(values.get(0)), call);
    } else if (!call.function().columns().isEmpty()) {
      // One alias for two columns is an error.
      boolean aliased =
          item.alias() != null && !item.alias().text().startsWith(call.function().columns().get(0));
      require(aliased || values.stream().allMatch(this::isList), call);
    }
  }

  private void checkCall(Call call, List<Field> fields) {
    SqlFunction function = call.function();
    if (call.has(Flag.SPREADS)) {
      require(fields.stream().map(Field::name).noneMatch(SpreadColumns::isUnnamed), call);
    } else if (call.has(Flag.ZIPS)) {
      require(namesAllColumns || call.values().stream().allMatch(this::isPlainList), call);
    } else if (call.has(Flag.OPEN)
        && fields.stream().map(Field::name).toList().equals(function.columns())) {
      require(call.has(Flag.ENTRIES) && call.values().stream().allMatch(this::isList), call);
    }
  }

  private boolean isList(Expr value) {
    Expr expr = value.unwrapped();
    if (expr instanceof Expr.Column column) {
      Query behind = analysis.relation(column.relation()).definition();
      if (behind != null && behind.body() instanceof Query.Select select) {
        return select.items().stream()
            .anyMatch(item -> item.name().equals(column.name()) && isList(item.value()));
      }
    }
    if (expr instanceof Call call && call.has(Flag.PASSES_ON)) {
      return call.values().stream().anyMatch(this::isList);
    }
    if (calls(expr, Flag.READS_JSON)) {
      return expr.children().get(expr.children().size() - 1) instanceof Expr.Text structure
          && LIST_STRUCTURE.matcher(structure.text()).lookingAt();
    }
    return isListLiteral(expr)
        || calls(expr, Flag.MAKES_LIST)
        || calls(expr, Flag.MAKES_PLAIN_LIST)
        || LIST_TYPE.matcher(typeOf(expr)).matches();
  }

  private static boolean isListLiteral(Expr expr) {
    return expr instanceof Expr.Chain chain
        ? chain.parts().size() == 2 && chain.parts().get(0).equals(Operator.prefix("ARRAY"))
        : expr instanceof Expr.Enclosed list && list.brackets() == Brackets.LIST;
  }

  /** Whether it is a list of a built-in type, which has no fields. */
  private boolean isPlainList(Expr value) {
    String type = typeOf(value.unwrapped()).toUpperCase(Locale.ROOT);
    return calls(value.unwrapped(), Flag.MAKES_PLAIN_LIST)
        || (LIST_TYPE.matcher(type).matches()
            && analysis.dialect().words(Dialect.Words.TYPES).contains(type.split("[(\\[]", -1)[0]));
  }

  /** The type of a cast or of a stored column; otherwise empty. */
  private String typeOf(Expr expr) {
    return expr instanceof Cast cast
        ? cast.type()
        : analysis.copyOf(expr).map(Origin::type).orElse("");
  }

  private static boolean calls(Expr expr, Flag flag) {
    return expr instanceof Call call && call.has(flag);
  }

  private static void require(boolean counted, Call call) {
    if (!counted) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "%s may yield several columns here. Select the fields by name, or cast its argument to a list type."
              .formatted(call.function().name()));
    }
  }
}
