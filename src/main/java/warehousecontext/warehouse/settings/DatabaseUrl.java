package warehousecontext.warehouse.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code DATABASE_URL}, as hosted providers print it or as a JDBC URL, with its escapes decoded.
 *
 * @param hosts {@code host} or {@code host:port}, or several with commas; empty if there is none
 * @param database empty if there is none
 * @param parameters as written, but for {@code user} and {@code password}. A backend passes on only
 *     those it knows: a driver's options can load classes, read files and undo the lock-down.
 */
public record DatabaseUrl(
    String hosts,
    String database,
    @Nullable String user,
    @Nullable String password,
    Map<String, String> parameters) {
  private static final String NAME = "DATABASE_URL";
  private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+\\])(?::\\d{1,5})?";

  /** No option's name has an @, so text with one there is still the password. */
  private static final String QUERY = "(?![^=]*@)(?<query>.*)";

  private static final String PLACE =
      "(?<hosts>(?:" + HOST + "(?:," + HOST + ")*)?)(?:/(?<database>[^?@]*))?(?:\\?" + QUERY + ")?";

  /** People paste passwords unescaped, so the credentials end at the first @ before an address. */
  private static final Pattern URL =
      Pattern.compile(
          "(?i:jdbc:)?(?<scheme>\\w+)(?:\\+\\w+)?://"
              + "(?:(?<user>[^:/?]*)(?::(?<password>.*?))?@)??"
              + PLACE);

  /**
   * Reads the setting, and has {@code settings} redact its passwords from then on.
   *
   * @param schemes those that the backend takes, the usual one first
   * @throws BadSetting if it is unset or malformed
   */
  public static DatabaseUrl read(Settings settings, String... schemes) {
    String form = "; write it as " + schemes[0] + "://user:password@host:port/database";
    String text =
        settings.secret(NAME).orElseThrow(() -> new BadSetting(NAME + " is not set" + form));
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      throw new BadSetting(NAME + " is not a database URL" + form);
    }
    if (!List.of(schemes).contains(url.group("scheme").toLowerCase(Locale.ROOT))) {
      throw new BadSetting(NAME + " is for another kind of database than --backend" + form);
    }
    Map<String, String> parameters = parameters(Objects.requireNonNullElse(url.group("query"), ""));
    parameters.forEach(
        (name, value) -> {
          if (name.toLowerCase(Locale.ROOT).endsWith("password")) {
            settings.conceal(value);
          }
        });
    String user = part(url.group("user"), parameters.remove("user"));
    String password = part(url.group("password"), parameters.remove("password"));
    if (password != null) {
      settings.conceal(password);
    }
    String database = decode(Objects.requireNonNullElse(url.group("database"), ""));
    return new DatabaseUrl(
        url.group("hosts"), database, user, password, Collections.unmodifiableMap(parameters));
  }

  /** Without the credentials. */
  @Override
  public String toString() {
    return hosts + "/" + database;
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair : query.split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isEmpty()) {
        parameters.put(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : "");
      }
    }
    return parameters;
  }

  private static @Nullable String part(@Nullable String written, @Nullable String parameter) {
    return written == null || written.isEmpty() ? parameter : decode(written);
  }

  /** A plus sign is itself, and so is a percent sign that starts no escape. */
  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
