package warehousecontext.guard.grain;

import java.util.Set;
import java.util.regex.Pattern;

/** What the name of a type tells, in any dialect. */
final class Types {
  private static final Set<String> TEXTS = Set.of("TEXT", "VARCHAR", "STRING");
  private static final Pattern INTEGER = Pattern.compile("(?i)(tiny|small|big)?int(eger|[248])?");
  private static final Pattern SPELLED_ONE_WAY = Pattern.compile("(?i)uuid|text|varchar|string");
  private static final Pattern TIME =
      Pattern.compile("(?i)(small)?(date|time|datetime|timestamp)(tz|_[a-z]{1,3}|\\d+)?\\b");

  private Types() {}

  /** Whether it is a date, a time or both, and no such enum as {@code update_kind}. */
  static boolean isTime(String type) {
    return TIME.matcher(type).lookingAt();
  }

  /** Whether values of the stored type {@code from} that differ still do as a {@code to}. */
  static boolean keepsApart(String from, String to) {
    return INTEGER.matcher(from).matches()
        ? TEXTS.contains(to) || to.equals("BIGINT")
        : TEXTS.contains(to) && SPELLED_ONE_WAY.matcher(from).matches();
  }
}
