package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.AliasRule;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Label;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Window;

/** Resolves a call: its arguments, its named window, and the names that it gives to fields. */
final class CallResolver {
  private final Resolver resolver;
  private final Dialect dialect;

  CallResolver(Resolver resolver) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
  }

  Expr resolve(Call written, ExprResolver around) {
    Scope scope = around.scope();
    if (written.has(Flag.METRIC)) {
      return resolver.measures.resolve(written, scope);
    }
    if (written.has(Flag.PICKS)) {
      throw ColumnsExpansion.refusal();
    }
    use(written.function());
    if (written.has(Flag.UNIT)) {
      refuseBareUnit(written, around);
    }
    Window over = written.over() == null ? null : inline(written.over(), scope, 0);
    boolean inside = around.inAggregate() || written.aggregates();
    List<Expr> starred = countedRow(written, scope);
    Call call =
        (over == null ? written : written.withOver(over))
            .withValues(starred.isEmpty() ? written.values() : List.of())
            .map(
                part ->
                    new ExprResolver(resolver, scopeOf(part, over, scope), inside).resolve(part));
    if (!starred.isEmpty()) {
      return call.withValues(starred);
    }
    call.arguments().orderBy().forEach(sort -> Positions.refuseSupplied(sort.key()));
    if (call.has(Flag.SLICED)) {
      refuseIfStruct(written, call);
    }
    return call.has(Flag.LABELS) ? call.withValues(labelled(written, call.values())) : call;
  }

  /** The resolved arguments of {@code count(t.*)}; none for any other call. */
  private List<Expr> countedRow(Call call, Scope scope) {
    if (!call.counts()
        || call.arguments().distinct()
        || !(call.values().get(0) instanceof Expr.Star star)
        || !star.equals(new Expr.Star(star.qualifier(), List.of(), List.of(), List.of()))) {
      return List.of();
    }
    List<Row.Part> parts = scope.row().partsNamed(star.qualifier());
    if (parts.size() == 1 && dialect.has(Trait.COUNTS_WHOLE_ROWS)) {
      Expr row = new Expr.WholeRow(parts.get(0).relation().id());
      resolver.bindings.expose(row);
      return List.of(row);
    }
    List<Expr> columns = new ArrayList<>();
    if (parts.size() == 1 && dialect.has(Trait.COUNTS_FULL_ROWS)) {
      parts.get(0).columns().entries().forEach(entry -> columns.add(entry.value()));
      columns.forEach(resolver.budget::spendCopy);
    }
    return columns;
  }

  /** A function that is written without parentheses. */
  Expr bare(SqlFunction function) {
    use(function);
    SqlFunction called = function.printedAs().orElse(null);
    if (called == null) {
      resolver.bareWords.note(function.name());
      return new Expr.Keyword(function.name());
    }
    use(called);
    return Call.of(called);
  }

  /** The first of these resolved values that is not null. */
  Expr coalesce(Expr... values) {
    return Call.of(dialect.function("coalesce", SqlFunction.Kind.SCALAR).orElseThrow(), values);
  }

  private void use(SqlFunction function) {
    if (!function.has(Flag.UNLISTED)) {
      refuseIfRedefined(function.name());
    }
    function.bareWords().forEach(resolver.bareWords::note);
    resolver.bindings.addFunction(function);
  }

  /** Refuses a built-in function or operator if a user's own would answer in its place. */
  void refuseIfRedefined(String name) {
    if (dialect.has(Trait.SHADOWED_BUILTINS)
        && resolver.catalog.userFunctions().contains(name.toLowerCase(Locale.ROOT))) {
      throw new Refusal(
          Code.FUNCTION,
          "This warehouse defines its own %s, and a user's function is never called. Use another way to compute it."
              .formatted(name));
    }
  }

  /** What a part of a call sees: a key of its window may see more aliases than the rest. */
  private Scope scopeOf(Expr part, @Nullable Window over, Scope scope) {
    boolean key = over != null && part instanceof Expr.Name && over.keys().contains(part);
    return key && scope.local().rule() == AliasRule.NEVER
        ? scope.with(scope.local().under(dialect.aliasRule(AliasRule.Clause.WINDOW)))
        : scope;
  }

  private void refuseBareUnit(Call call, ExprResolver around) {
    if (!call.values().isEmpty()
        && call.values().get(0) instanceof Expr.Name name
        && name.path().size() == 1
        && dialect
            .words(Dialect.Words.DATE_PARTS)
            .contains(name.last().text().toUpperCase(Locale.ROOT))
        && resolver
            .names
            .resolveOr(name, name, around.scope(), around.inAggregate())
            .equals(name)) {
      throw new Refusal(
          Code.UNKNOWN_COLUMN,
          "There is no column %s. Put the unit in single quotes: %s('%s', …)."
              .formatted(name.last(), call.function().name(), name.last().text()));
    }
  }

  /** This only gives advice: a later pass keeps any other struct from being unnested. */
  private void refuseIfStruct(Call written, Call resolved) {
    Bindings bindings = resolver.bindings;
    if (resolved.values().size() != 1) {
      return;
    }
    Expr value = resolved.values().get(0);
    if (Structs.isStruct(value, bindings) && bindings.provenance(value).concealed().isEmpty()) {
      String struct = Label.of(written.values().get(0), dialect);
      List<String> fields =
          Structs.fields(value, bindings).stream()
              .limit(3)
              .map(field -> struct + "." + dialect.identifier(field))
              .toList();
      throw new Refusal(
          Code.UNSUPPORTED,
          "%s takes a list, and this is a struct. Name the fields: %s."
              .formatted(
                  written.function().name(),
                  fields.isEmpty() ? "s.a, s.b" : String.join(", ", fields)));
    }
  }

  /**
   * Spells out the field names that a function takes from its arguments.
   *
   * <p>{@code struct_pack(a)} is printed {@code struct_pack("a" := t.a_1)}
   *
   * <p>A column may be printed under another name than the agent knows it by.
   */
  private List<Expr> labelled(Call written, List<Expr> resolved) {
    List<Expr> values = new ArrayList<>(resolved);
    for (int i = 0; i < values.size(); i++) {
      if (!(written.values().get(i).unwrapped() instanceof Expr.Name name)) {
        continue;
      }
      Expr value = values.get(i);
      Field field = value.unwrapped() instanceof Expr.Column c ? resolver.bindings.field(c) : null;
      String label = field == null ? dialect.caseRule().stored(name.last()) : field.name();
      if (written.has(Flag.NAMED)) {
        resolver.budget.spendText(label.length());
        values.set(i, Expr.Chain.of(Operator.prefix(dialect.quote(label) + " :="), value));
      } else if (field == null
          ? name.path().size() == 1
          : !dialect.caseRule().matches(name.last(), field.printed())) {
        throw new Refusal(
            Code.UNSUPPORTED,
            "%s cannot name a field after %s here. Select it under a plain alias in a CTE first."
                .formatted(written.function().name(), name.last()));
      }
    }
    return values;
  }

  /** The window with the named one that it extends copied in. */
  private Window inline(Window window, Scope scope, int depth) {
    if (window.base() == null) {
      return window;
    }
    Limit.NESTING.check(depth);
    Window named = scope.local().windows().get(dialect.caseRule().key(window.base()));
    if (named == null) {
      throw new Refusal(
          Code.SYNTAX, "There is no window " + window.base() + ". Define it in a WINDOW clause.");
    }
    Window base = inline(named, scope, depth + 1);
    boolean adds = !window.orderBy().isEmpty() || window.frame() != null;
    if (!window.partitionBy().isEmpty()
        || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())
        || (adds && base.frame() != null)) {
      throw new Refusal(
          Code.SYNTAX,
          "A window cannot override the parts of " + window.base() + ". Write it out.");
    }
    return new Window(
        null,
        base.partitionBy(),
        window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
        window.frame() == null ? base.frame() : window.frame());
  }
}
