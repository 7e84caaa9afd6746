package warehousecontext.warehouse;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates, times and intervals as ISO 8601. The text forms read here are PostgreSQL's, which DuckDB
 * shares. Unlike a driver's objects they do not depend on the machine's zone, and they can say
 * {@code infinity} and {@code 24:00:00}.
 */
public final class Times {
  private static final int DAY_LENGTH = "2026-01-31".length();
  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{4,})-(\\d\\d)-(\\d\\d)( \\(BC\\))?(?: ([\\d:.]+)([+-][\\d:]+)?)?( BC)?");
  private static final Pattern INTERVAL =
      Pattern.compile(
          "(?:([-+]?\\d+) years? ?)?(?:([-+]?\\d+) mon(?:th)?s? ?)?(?:([-+]?\\d+) days? ?)?"
              + "(?:([-+]?)(\\d+):(\\d+):([\\d.]+))?");

  private static final Pattern PADDING = Pattern.compile("(\\.\\d*[1-9])0*|\\.0+");

  /** Those of an interval's amounts, in order. */
  public static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.YEARS,
          ChronoUnit.MONTHS,
          ChronoUnit.DAYS,
          ChronoUnit.HOURS,
          ChronoUnit.MINUTES,
          ChronoUnit.SECONDS);

  private Times() {}

  /**
   * A date or a timestamp; one with an offset becomes UTC. Other text, such as infinity, stays.
   *
   * @param zone that of the session which printed it
   */
  public static String date(String text, ZoneId zone) {
    // Nearly every cell is one of these three, and needs no arithmetic.
    if (text.length() == DAY_LENGTH) {
      return text;
    }
    if (text.indexOf(' ') == DAY_LENGTH && text.indexOf('B') < 0) {
      if (text.endsWith("+00")) {
        return text.substring(0, text.length() - "+00".length()).replace(' ', 'T') + "Z";
      }
      if (text.indexOf('+') < 0 && text.indexOf('-', DAY_LENGTH) < 0) {
        return text.replace(' ', 'T');
      }
    }
    return rewritten(text, zone);
  }

  private static String rewritten(String text, ZoneId zone) {
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    int year = Integer.parseInt(parts.group(1));
    LocalDate day =
        LocalDate.of(
            parts.group(4) == null && parts.group(7) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
    if (parts.group(5) == null) {
      return iso(day);
    }
    LocalDateTime local = day.atTime(LocalTime.parse(parts.group(5)));
    if (parts.group(6) == null) {
      return iso(local);
    }
    // Before standard time, offsets had seconds, and these may not have been printed.
    ZoneOffset printed = ZoneOffset.of(parts.group(6));
    ZoneOffset known = zone.getRules().getOffset(local);
    boolean agree = Math.abs(known.getTotalSeconds() - printed.getTotalSeconds()) < 60;
    return iso(local.atOffset(agree ? known : printed));
  }

  /** A time of day, with minutes added to an offset that has none. */
  public static String time(String text) {
    return text.matches(".*[+-]\\d\\d") ? text + ":00" : text;
  }

  /** An interval as a duration. Each part keeps its own sign, as a month is no number of days. */
  public static String interval(String text) {
    Matcher parts = INTERVAL.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    String sign = "-".equals(parts.group(4)) ? "-" : "";
    return duration(
        List.of(
            amount("", parts.group(1)),
            amount("", parts.group(2)),
            amount("", parts.group(3)),
            amount(sign, parts.group(5)),
            amount(sign, parts.group(6)),
            amount(sign, parts.group(7))));
  }

  /**
   * An interval of standard SQL, such as {@code -1-2} or {@code 3 04:05:06.7}: one sign, and
   * amounts from the first unit on.
   */
  public static String interval(String text, ChronoUnit first) {
    String sign = text.startsWith("-") ? "-" : "";
    List<BigDecimal> amounts = new ArrayList<>(Collections.nCopies(UNITS.size(), BigDecimal.ZERO));
    int unit = UNITS.indexOf(first);
    for (String digits : text.substring(sign.length()).split("[- :]")) {
      amounts.set(unit++, new BigDecimal(sign + digits));
    }
    return duration(amounts);
  }

  /** A time without the zeros that pad a fraction of a second to its type's precision. */
  public static String withoutPadding(String text) {
    return PADDING.matcher(text).replaceFirst("$1");
  }

  /** The duration of so many {@link #UNITS}. */
  public static String duration(List<BigDecimal> amounts) {
    String days = parts(amounts.subList(0, 3), "YMD");
    String clock = parts(amounts.subList(3, 6), "HMS");
    if (clock.isEmpty()) {
      return days.isEmpty() ? "PT0S" : "P" + days;
    }
    return "P" + days + "T" + clock;
  }

  /** With seconds even when they are zero, which {@code toString} leaves out. */
  public static String iso(Temporal time) {
    if (time instanceof OffsetDateTime instant) {
      return iso(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()) + "Z";
    }
    if (time instanceof LocalDateTime) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (time instanceof LocalTime || time instanceof OffsetTime) {
      return DateTimeFormatter.ISO_TIME.format(time);
    }
    return time.toString();
  }

  private static BigDecimal amount(String sign, @Nullable String digits) {
    return digits == null ? BigDecimal.ZERO : new BigDecimal(sign + digits);
  }

  private static String parts(List<BigDecimal> amounts, String units) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < amounts.size(); i++) {
      if (amounts.get(i).signum() != 0) {
        text.append(amounts.get(i).stripTrailingZeros().toPlainString()).append(units.charAt(i));
      }
    }
    return text.toString();
  }
}
