package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SqlFunction;

/** Repeats a select item once for each visible column that the {@code COLUMNS(…)} in it picks. */
final class ColumnsExpansion {

  /** The agent's pattern is never compiled: Java's matcher can take exponential time. */
  private static final Pattern SIMPLE = Pattern.compile("\\^?+(?:[\\w ]|\\.\\*)*+\\$?+");

  private static final Pattern ALTERNATIVE = Pattern.compile("\\|");
  private static final Pattern ANYTHING = Pattern.compile("\\.\\*");

  private final Resolver resolver;
  private final Scope scope;

  ColumnsExpansion(Resolver resolver, Scope scope) {
    this.resolver = resolver;
    this.scope = scope;
  }

  /** The first {@code COLUMNS(…)} of an item, in a place where it just stands for a value. */
  static @Nullable Call find(Expr written) {
    if (written instanceof Call call && call.has(SqlFunction.Flag.PICKS)) {
      return call;
    }
    for (Expr operand : operands(written)) {
      Call found = find(operand);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  static Refusal refusal() {
    return new Refusal(
        Code.FUNCTION,
        "COLUMNS is read only in a select item without an alias, and takes *, * EXCLUDE, a list of"
            + " names, or a pattern of words with ^, $, | and .* in it. Name the columns;"
            + " describe_table lists them.");
  }

  /** Hands each copy of {@code item}, resolved, to {@code aliased} under its column's name. */
  void expand(Expr item, Call columns, BiConsumer<Identifier, Scope.Alias> aliased) {
    if (columns.values().size() != 1 || !columns.isPlain()) {
      throw refusal();
    }
    List<Row.Entry> picked = picked(columns.values().get(0));
    if (picked.isEmpty()) {
      throw new Refusal(Code.UNKNOWN_COLUMN, "COLUMNS matches no column. Call describe_table.");
    }
    for (Row.Entry entry : picked) {
      long before = resolver.budget.terms();
      resolver.budget.spendCopy(columns);
      Expr value = resolver.expression(replaced(item, columns, entry.value()), scope);
      aliased.accept(
          Identifier.exact(entry.name()), new Scope.Alias(value, resolver.budget.terms() - before));
    }
  }

  private static List<Expr> operands(Expr expr) {
    if (expr instanceof Call call) {
      return call.has(SqlFunction.Flag.LABELS) ? List.of() : call.values();
    }
    return expr instanceof Expr.Lambda || expr instanceof Expr.Star ? List.of() : expr.children();
  }

  private static Expr replaced(Expr expr, Call columns, Expr value) {
    if (expr.equals(columns)) {
      return value;
    }
    if (operands(expr).isEmpty()) {
      return expr;
    }
    return expr instanceof Call call
        ? call.withValues(Expr.mapAll(call.values(), part -> replaced(part, columns, value)))
        : expr.map(part -> replaced(part, columns, value));
  }

  private List<Row.Entry> picked(Expr choice) {
    if (choice instanceof Expr.Star star) {
      return ofStar(star);
    }
    List<Row.Entry> all = ofStar(Expr.Star.PLAIN);
    if (choice instanceof Expr.Text pattern) {
      List<String> alternatives = List.of(ALTERNATIVE.split(pattern.text(), -1));
      if (!alternatives.stream().allMatch(SIMPLE.asMatchPredicate())) {
        throw refusal();
      }
      return all.stream()
          .filter(entry -> alternatives.stream().anyMatch(one -> matches(one, entry)))
          .toList();
    }
    if (!(choice instanceof Expr.Enclosed list && list.brackets() == Brackets.LIST)) {
      throw refusal();
    }
    Set<Row.Entry> named = new HashSet<>();
    for (Expr name : list.items()) {
      if (!(name instanceof Expr.Text text)) {
        throw refusal();
      }
      List<Row.Entry> found = scope.row().find(Identifier.exact(text.text()));
      resolver.budget.spendTerms(found.size());
      if (found.stream().noneMatch(Row.Entry::inStar)) {
        throw new Refusal(
            Code.UNKNOWN_COLUMN, "There is no column " + text.text() + ". Call describe_table.");
      }
      named.addAll(found);
    }
    return all.stream().filter(named::contains).toList();
  }

  private List<Row.Entry> ofStar(Expr.Star star) {
    List<Row.Entry> entries = new ArrayList<>();
    new StarExpansion(resolver, scope)
        .expand(
            star,
            (name, value) -> entries.add(new Row.Entry(name, value, true)),
            (name, value) -> {
              throw refusal();
            });
    return entries;
  }

  private boolean matches(String pattern, Row.Entry entry) {
    String name = entry.name();
    resolver.budget.spendTerms(1 + (long) pattern.length() * name.length() / 1000);
    // The warehouse labels an expression in its own way, and its dot stops at a line break.
    if (name.contains("\n")
        || (entry.value() instanceof Expr.Column column
            && resolver.bindings.field(column).namedAfter() != null)) {
      throw refusal();
    }
    String whole =
        (pattern.startsWith("^") ? "" : ".*") + pattern + (pattern.endsWith("$") ? "" : ".*");
    List<String> pieces = List.of(ANYTHING.split(whole.replace("^", "").replace("$", ""), -1));
    String first = pieces.get(0);
    if (pieces.size() == 1) {
      return name.equals(first);
    }
    int at = name.startsWith(first) ? first.length() : -1;
    for (int i = 1; at >= 0 && i < pieces.size() - 1; i++) {
      int found = name.indexOf(pieces.get(i), at);
      at = found < 0 ? -1 : found + pieces.get(i).length();
    }
    return at >= 0 && name.substring(at).endsWith(pieces.get(pieces.size() - 1));
  }
}
