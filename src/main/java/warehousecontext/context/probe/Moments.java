package warehousecontext.context.probe;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the latest value of a freshness column as an instant. Text counts only with the year first,
 * since in any other form its maximum is not its latest.
 */
final class Moments {
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
              + " ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private Moments() {}

  /** A date is the start of its day. Digits are {@code yyyymmdd}, or Unix seconds or millis. */
  static Optional<Instant> parse(Object value, ZoneId zone) {
    String text = value.toString().strip();
    try {
      Matcher iso = ISO.matcher(text);
      if (iso.matches()) {
        String time = iso.group(2) == null ? "00:00" : iso.group(2);
        LocalDateTime local = LocalDateTime.parse(iso.group(1) + "T" + time);
        return Optional.of(local.atZone(zoneOf(iso, zone)).toInstant());
      }
      return text.matches("\\d+") ? fromDigits(text, zone) : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static ZoneId zoneOf(Matcher iso, ZoneId fallback) {
    String offset = iso.group(3);
    if (offset == null) {
      return fallback;
    }
    return offset.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(offset);
  }

  private static Optional<Instant> fromDigits(String digits, ZoneId zone) {
    return switch (digits.length()) {
      case 8 ->
          Optional.of(
              LocalDate.parse(digits, DateTimeFormatter.BASIC_ISO_DATE)
                  .atStartOfDay(zone)
                  .toInstant());
      case 10 -> Optional.of(Instant.ofEpochSecond(Long.parseLong(digits)));
      case 13 -> Optional.of(Instant.ofEpochMilli(Long.parseLong(digits)));
      default -> Optional.empty();
    };
  }
}
