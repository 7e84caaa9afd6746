package warehousecontext.guard.parse;

import java.util.List;
import java.util.Objects;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Frame;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Vocabulary;
import warehousecontext.sql.Window;

/** Reads a window's definition, and sort orders wherever they stand. */
record WindowParser(Grammar grammar) {
  private static final Vocabulary DIRECTIONS = Vocabulary.of("ASC", "DESC");
  private static final Vocabulary NULL_ORDERS = Vocabulary.of("NULLS FIRST", "NULLS LAST");
  private static final Vocabulary UNITS = Vocabulary.of("ROWS", "RANGE", "GROUPS");
  private static final Vocabulary FIXED_EDGES =
      Vocabulary.of("UNBOUNDED PRECEDING", "CURRENT ROW", "UNBOUNDED FOLLOWING");
  private static final Vocabulary OFFSET_EDGES = Vocabulary.of("PRECEDING", "FOLLOWING");
  private static final Vocabulary EXCLUSIONS =
      Vocabulary.of("EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES", "EXCLUDE NO OTHERS");

  /** The window in the parentheses that come next. */
  Window definition(Tokens outer) {
    Tokens in = outer.parens();
    boolean extending =
        in.peek().isName()
            && !in.peek(1).is("BY")
            && (in.phrase(UNITS) == null || in.peek(1).is(Kind.END));
    Window window =
        new Window(
            extending ? in.name() : null,
            in.take("PARTITION", "BY") ? in.list(grammar::expression) : List.of(),
            orderBy(in),
            in.phrase(UNITS) == null ? null : frame(in));
    in.expectEnd();
    return window;
  }

  /** The keys of the ORDER BY that comes next; none if there is none. */
  List<Sort> orderBy(Tokens in) {
    return in.take("ORDER", "BY") ? in.list(key -> sort(grammar.expression(key), key)) : List.of();
  }

  /** A key with the direction and the place of nulls that come next. */
  static Sort sort(Expr key, Tokens in) {
    String direction = Objects.toString(in.take(DIRECTIONS), "");
    return new Sort(key, (direction + " " + Objects.toString(in.take(NULL_ORDERS), "")).strip());
  }

  private Frame frame(Tokens in) {
    Frame.Unit unit = Frame.Unit.valueOf(in.next().key());
    boolean between = in.take("BETWEEN");
    Frame.Bound start = bound(in);
    if (between) {
      in.expect("AND");
    }
    Frame.Bound end = between ? bound(in) : null;
    return new Frame(unit, start, end, Objects.toString(in.take(EXCLUSIONS), ""));
  }

  private Frame.Bound bound(Tokens in) {
    Expr offset = in.phrase(FIXED_EDGES) == null ? grammar.expression(in) : null;
    String edge = in.take(offset == null ? FIXED_EDGES : OFFSET_EDGES);
    if (edge == null) {
      throw in.error("Expected PRECEDING or FOLLOWING.");
    }
    return new Frame.Bound(offset, Frame.Edge.valueOf(edge.replace(' ', '_')));
  }
}
