package warehousecontext.guard.resolve;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import warehousecontext.sql.Dialect;

/** Hands out names that differ from one another in any letter case, by adding a number. */
final class UniqueNames {
  /** With its number, still under the 63 bytes at which PostgreSQL cuts a name short. */
  private static final int LONGEST = 50;

  private static final Pattern ODD_RUN = Pattern.compile("[^A-Za-z0-9_]+");

  private final Map<String, Integer> lastNumber = new HashMap<>();

  /** {@code wanted}, or {@code wanted_1} and so on if that is taken. */
  String take(String wanted) {
    return take(wanted, unused -> false);
  }

  /**
   * A name like {@code wanted} in short plain ASCII. No warehouse can cut, fold or expand two such
   * names into one, and none of the agent's text passes through in them.
   */
  String takePlain(String wanted, Predicate<String> avoidLowerCase) {
    String plain =
        Dialect.isPlain(wanted)
            ? wanted
            : String.join("_", ODD_RUN.matcher(wanted).replaceAll(" ").strip().split(" "));
    plain = plain.isEmpty() || Character.isDigit(plain.charAt(0)) ? "t" + plain : plain;
    return take(plain.substring(0, Math.min(plain.length(), LONGEST)), avoidLowerCase);
  }

  String takePlain(String wanted) {
    return takePlain(wanted, unused -> false);
  }

  private String take(String wanted, Predicate<String> avoidLowerCase) {
    String stem = wanted.toLowerCase(Locale.ROOT);
    String suffix = "";
    int number = lastNumber.getOrDefault(stem, 0);
    while (lastNumber.containsKey(stem + suffix) || avoidLowerCase.test(stem + suffix)) {
      suffix = "_" + ++number;
    }
    lastNumber.put(stem + suffix, 0);
    lastNumber.replace(stem, number);
    return wanted + suffix;
  }
}
