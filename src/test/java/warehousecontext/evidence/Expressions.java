package warehousecontext.evidence;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import warehousecontext.evidence.Twin.Type;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Trait;

/** Writes random expressions whose values do not depend on the order of rows. */
final class Expressions {
  private static final int MISUSE_PERCENT = 3;

  private final Dialect dialect;
  private final Dice dice;
  private final BiFunction<Type, List<Visible>, String> subquery;

  /**
   * @param subquery gives a one-column query that may use the names in scope, or nothing once the
   *     statement is large enough
   */
  Expressions(Dialect dialect, Dice dice, BiFunction<Type, List<Visible>, String> subquery) {
    this.dialect = dialect;
    this.dice = dice;
    this.subquery = subquery;
  }

  /** One of the ways to write a stored name. */
  String name(String stored) {
    String cased = dice.percent(15) ? stored.toUpperCase(Locale.ROOT) : stored;
    boolean bare =
        dialect.identifier(stored).equals(stored)
            && dialect.caseRule().matches(Identifier.bare(cased), stored);
    if (bare && dice.percent(85)) {
      return cased;
    }
    return dialect.has(Trait.BRACKET_NAMES) && dice.percent(30)
        ? "[" + stored + "]"
        : dialect.quote(stored);
  }

  /** A relation's name keeps its case, which matters to MySQL. */
  String relation(String stored) {
    return dice.percent(10) ? dialect.quote(stored) : dialect.identifier(stored);
  }

  String reference(Visible column, List<Visible> scope) {
    long namesakes = scope.stream().filter(other -> other.name().equals(column.name())).count();
    boolean qualified = !column.owner().isEmpty() && dice.percent(namesakes > 1 ? 96 : 30);
    return qualified ? qualified(column) : name(column.name());
  }

  String qualified(Visible column) {
    return relation(column.owner()) + "." + name(column.name());
  }

  /** A stored name for a value. Now and then one of the earlier ones has it too. */
  String alias(Type type, List<Visible> earlier) {
    String name =
        Twin.stored(
            type == Type.NUMBER
                ? dice.among("id", "club", "laps", "pin", "n", "x", "total", "Net Fee", "a.b", "m")
                : dice.among("tier", "city", "email", "s", "label", "it's", "say \"hi\"", "a"),
            dialect);
    boolean taken = earlier.stream().anyMatch(other -> other.name().equals(name));
    return taken && dice.percent(90) ? Twin.stored("c" + earlier.size(), dialect) : name;
  }

  /** With this chance, a list of new names for the columns; otherwise no text. */
  Part columnList(List<Visible> columns, int chance) {
    if (!dice.percent(chance)) {
      return new Part("", columns);
    }
    List<Visible> renamed = new ArrayList<>();
    columns.forEach(column -> renamed.add(column.named(alias(column.type(), renamed))));
    return new Part(
        renamed.stream().map(c -> name(c.name())).collect(joining(", ", "(", ")")), renamed);
  }

  /** Now and then it is one that the guard must refuse. */
  String column(Type type, List<Visible> scope) {
    return column(type, scope, scope);
  }

  /** One of the candidates, written so as to tell it from the rest of the scope. */
  String column(Type type, List<Visible> candidates, List<Visible> scope) {
    boolean misuse = dice.percent(MISUSE_PERCENT);
    List<Visible> fitting =
        candidates.stream().filter(c -> c.type() == type && (misuse || c.open())).toList();
    return fitting.isEmpty() ? literal(type) : reference(dice.among(fitting), scope);
  }

  String value(Type type, List<Visible> scope, int depth) {
    if (depth == 0 || dice.percent(35)) {
      return dice.percent(85) ? column(type, scope) : literal(type);
    }
    String one = value(type, scope, depth - 1);
    return switch (dice.upTo(10)) {
      case 1 -> "coalesce(" + one + ", " + value(type, scope, depth - 1) + ")";
      case 2 -> "nullif(" + one + ", " + literal(type) + ")";
      case 3 ->
          "CASE WHEN %s THEN %s%s END"
              .formatted(
                  condition(scope, depth - 1),
                  one,
                  dice.maybe(70, () -> " ELSE " + value(type, scope, 0)));
      case 4 -> "(" + one + ")";
      case 5 -> scalarSubquery(type, scope, one);
      default -> type == Type.NUMBER ? arithmetic(one, scope, depth) : text(one, scope);
    };
  }

  String condition(List<Visible> scope, int depth) {
    Type type = dice.percent(70) ? Type.NUMBER : Type.TEXT;
    String left = dice.percent(60) ? column(type, scope) : value(type, scope, depth);
    return switch (dice.upTo(depth == 0 ? 7 : 12)) {
      case 1 -> left + dice.among(" IS NULL", " IS NOT NULL");
      case 2 -> left + not() + " IN (" + literal(type) + ", " + value(type, scope, 0) + ")";
      case 3 -> left + not() + " BETWEEN " + literal(type) + " AND " + value(type, scope, depth);
      case 4 -> column(Type.TEXT, scope) + infix("LIKE", "NOT LIKE", "ILIKE") + "'%o%'";
      case 5, 6, 7 -> left + comparison() + value(type, scope, depth);
      case 8 -> "NOT " + condition(scope, depth - 1);
      case 9 -> "(" + condition(scope, depth - 1) + ")" + truthTest();
      case 10 -> subqueryCondition(left, type, scope);
      default -> condition(scope, depth - 1) + infix("AND", "OR") + condition(scope, depth - 1);
    };
  }

  String comparison() {
    return infix("=", "<>", "!=", "<", "<=", ">", ">=", "==", "IS DISTINCT FROM");
  }

  String aggregate(Type type, List<Visible> scope) {
    if (type == Type.TEXT) {
      return dice.among("min(", "max(") + value(type, scope, 1) + ")";
    }
    return switch (dice.upTo(5)) {
      case 1 -> "count(" + rowsOf(dice.among(scope)) + "*)";
      case 2, 3 -> dice.among("count(", "count(DISTINCT ") + countable(scope) + ")";
      default -> dice.among("sum(", "min(", "max(", "sum(DISTINCT ") + value(type, scope, 1) + ")";
    };
  }

  String window(List<Visible> scope) {
    String partition = dice.maybe(60, () -> "PARTITION BY " + column(anyType(), scope) + " ");
    String order = "ORDER BY " + column(anyType(), scope) + direction();
    if (dice.percent(40)) {
      return dice.among("rank()", "dense_rank()") + " OVER (" + partition + order + ")";
    }
    String frame = dice.maybe(30, () -> " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    return aggregate(Type.NUMBER, scope)
        + (" OVER (" + partition + dice.maybe(60, () -> order + frame) + ")");
  }

  String direction() {
    return dice.among("", "", " ASC", " DESC");
  }

  Type anyType() {
    return dice.percent(70) ? Type.NUMBER : Type.TEXT;
  }

  private String rowsOf(Visible column) {
    boolean can = dialect.has(Trait.COUNTS_WHOLE_ROWS) && !column.owner().isEmpty();
    return dice.maybe(can ? 40 : 0, () -> relation(column.owner()) + ".");
  }

  private String countable(List<Visible> scope) {
    Visible column = dice.among(scope);
    return reference(column.access() == Twin.Access.HIDDEN ? dice.among(scope) : column, scope);
  }

  private String arithmetic(String first, List<Visible> scope, int depth) {
    return switch (dice.upTo(8)) {
      case 1 -> dice.among("- ", "+ ", "- - ") + first;
      case 2 -> "abs(" + first + ")";
      case 3 -> first + infix("%", "//", "DIV", "<<", ">>", "*") + dice.upTo(3);
      case 4 ->
          dialect.supports("::") && dice.percent(50)
              ? first + "::INTEGER"
              : "CAST(" + first + " AS DECIMAL(18, 0))";
      default ->
          first + infix("+", "-", "*", "+", "-", "&", "|") + value(Type.NUMBER, scope, depth - 1);
    };
  }

  private String text(String first, List<Visible> scope) {
    return switch (dice.upTo(3)) {
      case 1 -> "lower(" + first + ")";
      case 2 -> "replace(" + first + ", 'o', " + literal(Type.TEXT) + ")";
      default -> first + " || " + value(Type.TEXT, scope, 0);
    };
  }

  private String scalarSubquery(Type type, List<Visible> scope, String otherwise) {
    String query = subquery.apply(type, scope);
    return query.isEmpty() ? otherwise : "(" + query + ")";
  }

  private String subqueryCondition(String left, Type type, List<Visible> scope) {
    String query = subquery.apply(type, scope);
    if (query.isEmpty()) {
      return left + " IS NOT NULL";
    }
    return (dice.percent(50) ? left + not() + " IN (" : not() + " EXISTS (") + query + ")";
  }

  private String literal(Type type) {
    if (type == Type.NUMBER) {
      return Integer.toString(dice.upTo(6) - 1);
    }
    String text = dice.among("gold", "oslo", "tin", "m", "o'hare", "--", "/*", "a\\b", "\"", ";");
    return dialect.has(Trait.DOLLAR_STRINGS) && dice.percent(10)
        ? "$$" + text + "$$"
        : dialect.string(text);
  }

  private String not() {
    return dice.among("", "", " NOT");
  }

  private String truthTest() {
    String test = dice.among("IS TRUE", "IS NOT TRUE", "IS FALSE", "");
    return dialect.words(Words.POSTFIX_OPERATORS).contains(test) ? " " + test : "";
  }

  private String infix(String... candidates) {
    List<String> known =
        Stream.of(candidates).filter(dialect.words(Words.INFIX_OPERATORS)::contains).toList();
    return " " + dice.among(known) + (dice.percent(3) ? dice.among(" /* ' */ ", " -- \"\n") : " ");
  }
}
