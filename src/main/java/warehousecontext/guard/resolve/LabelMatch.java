package warehousecontext.guard.resolve;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * Guards a match of columns by name. An item without an alias has the guard's label for a name, and
 * the warehouse would have given it another: they may not agree on which are the same.
 */
final class LabelMatch {
  /** A column that found no partner, with the words that any name for it must contain. */
  private record Single(Field field, Set<String> words) {}

  private final Resolver resolver;
  private final String construct;
  private final boolean equalExpressionsMatch;

  private LabelMatch(Resolver resolver, String construct, boolean equalExpressionsMatch) {
    this.resolver = resolver;
    this.construct = construct;
    this.equalExpressionsMatch = equalExpressionsMatch;
  }

  static LabelMatch union(Resolver resolver) {
    return new LabelMatch(resolver, "UNION BY NAME", true);
  }

  /** Some warehouses with this join name an item by its very text, spaces and all. */
  static LabelMatch naturalJoin(Resolver resolver) {
    return new LabelMatch(resolver, "NATURAL JOIN", false);
  }

  /** Refuses unless the warehouse would surely pair these columns as their names here do. */
  void check(List<Field> left, List<Field> right) {
    resolver.budget.spendTerms((left.size() + right.size()) / 20);
    if (left.isEmpty() || !(hasLabel(left) || hasLabel(right))) {
      return;
    }
    Map<String, Field> lefts = byName(left);
    Map<String, Field> rights = byName(right);
    rights.forEach(
        (name, field) -> {
          Field partner = lefts.get(name);
          if (partner != null && !surelyMatch(partner, field)) {
            throw refusal(field, partner);
          }
        });
    List<Single> others = singles(rights, lefts);
    for (Single one : singles(lefts, rights)) {
      for (Single other : others) {
        resolver.budget.spendSteps(1L + one.words.size());
        if (!surelyDiffer(one, other)) {
          throw refusal(one.field, other.field);
        }
      }
    }
  }

  private static boolean hasLabel(List<Field> fields) {
    return fields.stream().anyMatch(field -> field.namedAfter() != null);
  }

  private Map<String, Field> byName(List<Field> fields) {
    Map<String, Field> byName = new LinkedHashMap<>();
    fields.forEach(field -> byName.put(resolver.dialect.caseRule().key(field.name()), field));
    return byName;
  }

  private List<Single> singles(Map<String, Field> own, Map<String, Field> opposite) {
    return own.entrySet().stream()
        .filter(entry -> !opposite.containsKey(entry.getKey()))
        .map(entry -> new Single(entry.getValue(), words(entry.getValue())))
        .toList();
  }

  private boolean surelyMatch(Field one, Field other) {
    Expr written = one.namedAfter();
    return written == null
        ? other.namedAfter() == null
        : equalExpressionsMatch && written.equals(other.namedAfter());
  }

  private boolean surelyDiffer(Single one, Single other) {
    Expr first = one.field.namedAfter();
    Expr second = other.field.namedAfter();
    if (first == null) {
      return second == null || cannotName(one.field.name(), second);
    }
    if (second == null) {
      return cannotName(other.field.name(), first);
    }
    // Where names are implicit, all that have none share one.
    return !resolver.dialect.has(Trait.IMPLICIT_NAMES) && !one.words.equals(other.words);
  }

  /** A name made from an expression has punctuation in it, unless that is a string's own text. */
  private static boolean cannotName(String name, Expr written) {
    return name.codePoints().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == ' ')
        && !(written instanceof Expr.Text text && text.text().equalsIgnoreCase(name));
  }

  private Set<String> words(Field field) {
    Set<String> words = new HashSet<>();
    Expr written = field.namedAfter();
    if (written != null) {
      resolver.budget.spendCopy(written);
      collectWords(written, words);
    }
    return words;
  }

  /** Warehouses respell casts, operators and functions, but not columns and simple aggregates. */
  private static void collectWords(Expr expr, Set<String> words) {
    if (expr instanceof Expr.Name name) {
      words.add(name.last().text().toLowerCase(Locale.ROOT));
    } else if (expr instanceof Call call
        && call.function().kind() == SqlFunction.Kind.AGGREGATE
        && call.function().name().matches("sum|avg|min|max")) {
      words.add(call.function().name() + "()");
    }
    expr.children().forEach(child -> collectWords(child, words));
  }

  private Refusal refusal(Field one, Field other) {
    return new Refusal(
        Refusal.Code.AMBIGUOUS,
        "%s cannot match %s. Give it an alias."
            .formatted(construct, (one.namedAfter() == null ? other : one).name()));
  }
}
