package warehousecontext.guard.resolve;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import warehousecontext.catalog.Column;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;

/** Resolves the definitions of the columns that the catalog file computes. */
record ComputedColumns(Resolver resolver) {
  /** The definition of each such column that the resolved query uses. */
  Map<Expr.Column, Expr> usedIn(Query query) {
    Map<Expr.Column, Expr> definitions = new HashMap<>();
    if (resolver.bindings.tables().stream()
        .anyMatch(t -> t.columns().stream().anyMatch(Column::computed))) {
      for (Expr.Column column : new LinkedHashSet<>(query.all(Expr.Column.class))) {
        computed(column)
            .ifPresent(own -> definitions.put(column, definition(column.relation(), own)));
      }
    }
    return definitions;
  }

  private Optional<Column> computed(Expr.Column column) {
    return Optional.ofNullable(resolver.bindings.relation(column.relation()).table())
        .flatMap(table -> table.column(column.name()))
        .filter(Column::computed);
  }

  private Expr definition(int relation, Column column) {
    try {
      return overStored(resolver.bindings.relation(relation), column);
    } catch (Refusal cause) {
      throw new Refusal(
          cause.code(),
          "The catalog's column %s is broken: %s".formatted(column.name(), cause.getMessage()));
    }
  }

  /** It sees the visible columns before it, so that none is defined in terms of itself. */
  private Expr overStored(Relation relation, Column column) {
    List<Field> earlier =
        relation.fields().stream().takeWhile(f -> !f.printed().equals(column.name())).toList();
    Expr value =
        CatalogSql.resolve(
            Objects.requireNonNull(column.generatedAs()), relation, earlier, resolver);
    Predicate<Call> overRows =
        call -> call.over() != null || call.function().kind() != SqlFunction.Kind.SCALAR;
    if (value.anyCall(overRows)
        || value.any(Expr.Subquery.class::isInstance)
        || value.isVolatile()) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "It must give one fixed value for each row: no aggregate, window, subquery or random().");
    }
    UnaryOperator<Expr> inline =
        part ->
            part instanceof Expr.Column other
                ? computed(other).map(own -> overStored(relation, own).asOperand()).orElse(part)
                : part;
    return Rewriter.ofExpressions(inline).expr(value);
  }
}
