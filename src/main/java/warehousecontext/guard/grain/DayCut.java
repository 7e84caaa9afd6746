package warehousecontext.guard.grain;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Interval;
import warehousecontext.sql.Membership;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Operator.Meaning;
import warehousecontext.sql.Trait;

/**
 * Finds a bare date that is taken for the whole day, where a timestamp is equated with it or its
 * range ends with it.
 *
 * <p>{@code placed_at BETWEEN '2026-01-01' AND '2026-01-31'}
 */
record DayCut(Analysis analysis, Definitions definitions) {
  /** Not one as far off as {@code 9999-12-31}, which stands for no end at all. */
  private static final Pattern DATE = Pattern.compile("(?:1\\d|20)\\d\\d([-/]?)\\d\\d?\\1\\d\\d?");

  /** A timestamp with such a name marks the start of a period, and so holds only midnights. */
  private static final Pattern PERIOD =
      Pattern.compile("(?i)(.*_)?(day|week|month|quarter|year)(_start)?");

  private static final Pattern DAYS = Pattern.compile("(?i)\\d+ *(days?)? *");

  private static final String RANGE =
      "%s is a timestamp, and its range ends with a date, which means 00:00: the rest of that day"
          + " falls outside. To take in the whole day, write %<s < the day after.";
  private static final String EQUATION =
      "%s is a timestamp, and is compared with a bare date, which does not stand for the times of"
          + " that day. To take in the whole day, write %<s >= the day AND %<s < the day after.";

  static Stream<String> find(Analysis analysis, Definitions definitions) {
    DayCut rule = new DayCut(analysis, definitions);
    return analysis.query().all(Expr.Chain.class).stream()
        .flatMap(chain -> Conditions.in(chain).stream())
        .flatMap(test -> rule.check(test).stream());
  }

  private Optional<String> check(List<Expr> test) {
    int last = test.size() - 1;
    if (last < 2) {
      return Optional.empty();
    }
    if (Operator.means(test.get(1), Meaning.BETWEEN)) {
      return lastDay(test).flatMap(date -> check(test.get(0), date, RANGE));
    }
    if (last == 2 && test.get(1).equals(Operator.infix("<="))) {
      return check(test.get(0), test.get(last), RANGE);
    }
    if (last == 2 && test.get(1).equals(Operator.infix(">="))) {
      return check(test.get(2), test.get(0), RANGE);
    }
    return Membership.of(test).flatMap(this::check);
  }

  /**
   * What a BETWEEN ends with, less any whole days that are taken off it.
   *
   * <p>{@code BETWEEN current_date - 7 AND current_date - 1} ends with {@code current_date}.
   */
  private static Optional<Expr> lastDay(List<Expr> test) {
    int end = test.size() - 1;
    while (end > 2
        && test.get(end - 1).equals(Operator.infix("-"))
        && isWholeDays(test.get(end).unwrapped())) {
      end -= 2;
    }
    return Operator.means(test.get(end - 1), Meaning.AND)
        ? Optional.of(test.get(end))
        : Optional.empty();
  }

  private static boolean isWholeDays(Expr amount) {
    if (amount instanceof Interval interval) {
      Interval.Part part = interval.parts().get(0);
      return interval.parts().size() == 1
          && part.amount() instanceof Expr.Atom count
          && DAYS.matcher(count.text() + " " + part.unit()).matches();
    }
    return amount instanceof Expr.Numeral count && DAYS.matcher(count.text()).matches();
  }

  /** A column on the other side makes it a join, or {@code t = t::date}, a test for midnight. */
  private Optional<String> check(Membership test) {
    return test.members().stream()
        .filter(member -> !member.any(Expr.Column.class::isInstance))
        .flatMap(member -> check(test.value(), member, EQUATION).stream())
        .findFirst();
  }

  private Optional<String> check(Expr value, Expr date, String message) {
    return analysis
        .copyOf(value)
        .filter(column -> isDate(date.unwrapped()) && holdsTimes(column))
        .map(column -> message.formatted(analysis.dialect().identifier(column.column())));
  }

  /** A timestamp that a view computes is often cut to a day or a month. */
  private boolean holdsTimes(Origin column) {
    return analysis.dialect().isType(column.type(), Words.TIMESTAMP_TYPES)
        && !PERIOD.matcher(column.column()).matches()
        && definitions.copies(column).stream()
            .flatMap(copy -> definitions.output(copy).stream())
            .allMatch(output -> output.provenance().verbatim());
  }

  private boolean isDate(Expr value) {
    if (value instanceof Expr.Text text) {
      return DATE.matcher(text.text()).matches();
    }
    if (value instanceof Cast cast) {
      return isDateType(cast.type()) || isDate(cast.value().unwrapped());
    }
    if (value instanceof Call call && isAmong(Words.LAST_DAYS, call.function().name())) {
      return isDateType("DATE");
    }
    if (value instanceof Call call && !call.values().isEmpty()) {
      return isAmong(Words.DATE_MAKERS, call.function().name())
          && isDate(call.values().get(0))
          && call.values().stream().noneMatch(DayCut::isStepForward);
    }
    if (value instanceof Call today) {
      return isDateType("DATE") && isAmong(Words.DATE_MAKERS, today.function().name());
    }
    if (value instanceof Expr.Keyword today) {
      return isDateType("DATE") && isAmong(Words.DATE_MAKERS, today.text());
    }
    return analysis.copyOf(value).filter(column -> isDateType(column.type())).isPresent();
  }

  private boolean isAmong(Words words, String function) {
    return analysis.dialect().words(words).contains(function.toUpperCase(Locale.ROOT));
  }

  private boolean isDateType(String type) {
    return type.equalsIgnoreCase("DATE") && !analysis.dialect().has(Trait.DATES_HOLD_TIMES);
  }

  /** {@code date('2026-01-31', '+1 day')} is already the day after. */
  private static boolean isStepForward(Expr argument) {
    return argument instanceof Expr.Text text && text.text().startsWith("+");
  }
}
