package warehousecontext.warehouse.postgres;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The settings by which the database's own clients would read a query, signed in as this role. Only
 * those are here that the driver or a query's transaction overrides; the others simply apply.
 */
final class Session {
  /** The mode of the dialect for {@code standard_conforming_strings = off}. */
  private static final String BACKSLASH_STRINGS = "backslash strings";

  /** From the weakest to the strongest: the server's, then the database's, then the role's. */
  private static final String SETTINGS =
      """
      SELECT lower(name), value FROM (
        SELECT name, reset_val, -1 FROM pg_settings
        WHERE name IN ('DateStyle', 'IntervalStyle', 'standard_conforming_strings', 'log_timezone')
        UNION ALL SELECT split_part(setting, '=', 1), substr(setting, strpos(setting, '=') + 1),
          2 * (setrole <> 0)::int + (setdatabase <> 0)::int
        FROM pg_db_role_setting, unnest(setconfig) setting
        WHERE setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
          AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      ) s (name, value, strength) ORDER BY strength\
      """;

  private static final Pattern OPTION = Pattern.compile("(?:-c\\s*|--)([\\w-]+)=((?:\\\\.|\\S)*+)");

  private final Map<String, String> stored = new HashMap<>();
  private final Map<String, String> given = new HashMap<>();

  /** It is filled when the queries run. */
  Session(CatalogQueries queries, Address address) {
    queries.add(SETTINGS, row -> put(stored, row.text(1), row.text(2)));
    OPTION
        .matcher(address.option("options").orElse(""))
        .results()
        .forEach(found -> put(given, found.group(1), found.group(2).replace("\\", "")));
    for (String name : List.of("datestyle", "timezone")) {
      address.option(name).ifPresent(value -> put(given, name, value));
    }
  }

  /** The assignment under which strings are read as the guard read them in these modes. */
  static String strings(Set<String> modes) {
    return "standard_conforming_strings = " + !modes.contains(BACKSLASH_STRINGS);
  }

  Set<String> modes() {
    boolean off = lower("standard_conforming_strings").matches("off?|f.*|no?|0");
    return off ? Set.of(BACKSLASH_STRINGS) : Set.of();
  }

  /** Dates are printed as ISO, which the driver insists on, and read in the clients' order. */
  List<String> assignments() {
    String dates = lower("datestyle");
    String order = dates.matches(".*\\b(dmy|euro|german).*") ? "DMY" : "MDY";
    return List.of(
        "DateStyle = ISO, "
            + (dates.contains("ymd") ? "YMD" : dates.contains("mdy") ? "MDY" : order),
        // Only this style changes how an interval is read: the sign of '-1 2:03' covers both parts.
        "IntervalStyle = "
            + (lower("intervalstyle").equals("sql_standard") ? "sql_standard" : "postgres"));
  }

  /**
   * The driver replaces the zone of postgresql.conf at sign-in, and no other role than a superuser
   * may read that file. But initdb writes the same zone for the log, where only UTC is a choice
   * that is often made apart.
   */
  Optional<String> timeZone() {
    return get("timezone")
        .or(() -> get("log_timezone").filter(zone -> !zone.matches("(Etc/)?(UTC|GMT)")));
  }

  private Optional<String> get(String name) {
    return Optional.ofNullable(given.getOrDefault(name, stored.get(name)));
  }

  private String lower(String name) {
    return get(name).orElse("").toLowerCase(Locale.ROOT);
  }

  /** A DateStyle that names no order leaves the order as it was. */
  private static void put(Map<String, String> settings, String written, String value) {
    String name = written.toLowerCase(Locale.ROOT).replace('-', '_');
    if (!name.equals("datestyle") || value.matches("(?i).*(dmy|mdy|ymd|euro|german|us).*")) {
      settings.put(name, value);
    }
  }
}
