package warehousecontext.warehouse.databricks;

import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.warehouse.Times;

/** Spark's two spellings of an interval, as ISO 8601 durations. */
final class Intervals {

  /** {@code INTERVAL '-1 02:03' DAY TO MINUTE}: one sign, and amounts from the first unit on. */
  private static final Pattern LITERAL = Pattern.compile("INTERVAL '(.+)' (\\w+).*");

  /** {@code 1 years -2 days}, from make_interval: each amount has its own sign and unit. */
  private static final Pattern AMOUNT = Pattern.compile("(-?[\\d.]+) (\\w+)s");

  private Intervals() {}

  static String iso(String text) {
    Matcher literal = LITERAL.matcher(text);
    if (literal.matches()) {
      return Times.interval(literal.group(1), unit(literal.group(2)));
    }
    List<BigDecimal> amounts =
        new ArrayList<>(Collections.nCopies(Times.UNITS.size(), BigDecimal.ZERO));
    for (Matcher amount = AMOUNT.matcher(text); amount.find(); ) {
      amounts.set(Times.UNITS.indexOf(unit(amount.group(2))), new BigDecimal(amount.group(1)));
    }
    return Times.duration(amounts);
  }

  private static ChronoUnit unit(String singular) {
    return ChronoUnit.valueOf(singular.toUpperCase(Locale.ROOT) + "S");
  }
}
