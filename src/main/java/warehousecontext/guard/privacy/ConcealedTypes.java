package warehousecontext.guard.privacy;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * The named types that only personal or hidden columns have. Their labels and checks are as secret
 * as those columns, so to an agent these types do not exist.
 *
 * <p>{@code SELECT enum_range(NULL::diagnosis)} would list the labels, and {@code SELECT
 * 'flu'::diagnosis} would confirm one by not failing.
 */
public final class ConcealedTypes {
  private static final Pattern JSON_STRING = Pattern.compile("\"[^\"]*+\"(\\s*+:)?");

  private final Catalog catalog;
  private final Set<Additions.Type> concealed;

  public ConcealedTypes(Catalog catalog) {
    this.catalog = catalog;
    this.concealed =
        catalog.dialect().additions().types().stream().filter(this::isConcealed).collect(toSet());
  }

  /** The dialect in which an agent's SQL is read. */
  public Dialect openDialect() {
    Dialect dialect = catalog.dialect();
    return dialect.with(dialect.additions().keepingTypes(type -> !concealed.contains(type)));
  }

  /** Refuses the ways to such a type that do not spell a cast. */
  public void refuseIndirectCasts(Analysis analysis) {
    if (concealed.isEmpty()) {
      return;
    }
    new Rewriter() {
      @Override
      public Query query(Query query) {
        if (query.body() instanceof Query.Compound
            && catalog.dialect().has(Trait.UNTYPED_STRINGS)) {
          refuseGuesses(query.selects(), analysis);
        }
        return super.query(query);
      }

      @Override
      public Expr expr(Expr expr) {
        if (expr instanceof Call call && call.has(SqlFunction.Flag.READS_JSON)) {
          call.values().stream().skip(1).forEach(ConcealedTypes.this::refuseIfItMayNameOne);
        }
        return super.expr(expr);
      }
    }.query(analysis.query());
  }

  private boolean isConcealed(Additions.Type type) {
    return type.users().stream()
        .anyMatch(users -> !users.isEmpty() && users.stream().noneMatch(this::isOpen));
  }

  private boolean isOpen(Additions.User user) {
    return catalog
        .table(user.table())
        .filter(catalog::isVisible)
        .flatMap(table -> table.column(user.column()).filter(column -> !table.conceals(column)))
        .isPresent();
  }

  /** {@code SELECT diagnosis FROM visits UNION ALL SELECT 'flu'} casts the string. */
  private void refuseGuesses(List<Query.Select> branches, Analysis analysis) {
    int width = branches.stream().mapToInt(select -> select.items().size()).min().orElse(0);
    for (int i = 0; i < width; i++) {
      int position = i;
      List<Expr> values =
          branches.stream().map(select -> select.items().get(position).value()).toList();
      Optional<Origin> typed =
          values.stream()
              .flatMap(
                  value ->
                      value.unwrapped() instanceof Expr.Column c
                          ? shown(c, analysis)
                          : Stream.empty())
              .filter(this::hasConcealedType)
              .findFirst();
      if (typed.isPresent() && !values.stream().allMatch(v -> isNullOrConcealed(v, analysis))) {
        throw new Refusal(
            Refusal.Code.PII,
            "The values that %s can take are personal, so it cannot share a column of a union with others. Put NULL in their place."
                .formatted(typed.get().column()));
      }
    }
  }

  private static Stream<Origin> shown(Expr.Column column, Analysis analysis) {
    return analysis.field(column).provenance().shows().stream();
  }

  private static boolean isNullOrConcealed(Expr value, Analysis analysis) {
    return value.unwrapped().equals(Expr.Keyword.NULL) || analysis.concealed(value).isPresent();
  }

  private boolean hasConcealedType(Origin origin) {
    Additions.User user = new Additions.User(origin.table(), origin.column());
    return origin.concealed()
        && concealed.stream()
            .flatMap(type -> type.users().stream())
            .anyMatch(users -> users.contains(user));
  }

  /** <code>from_json(j, '{"a": "diagnosis"}')</code> looks the type up by its name. */
  private void refuseIfItMayNameOne(Expr structure) {
    if (!(structure instanceof Expr.Text text)
        || text.text().contains("\\")
        || mentionsOne(JSON_STRING.matcher(text.text()).replaceAll(ConcealedTypes::unlessKey))) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "The structure must be one string of built-in types, without escapes. Cast its fields afterwards.");
    }
  }

  private static String unlessKey(MatchResult string) {
    return string.group(1) == null ? "$0" : "";
  }

  private boolean mentionsOne(String types) {
    return concealed.stream()
        .map(type -> "(?i)(?<!\\w)" + Pattern.quote(type.name()) + "(?!\\w)")
        .anyMatch(name -> Pattern.compile(name).matcher(types).find());
  }
}
