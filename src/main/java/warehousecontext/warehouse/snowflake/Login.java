package warehousecontext.warehouse.snowflake;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;

/**
 * Checked settings, as the driver takes them.
 *
 * @param address the host and port
 * @param properties the account, the credentials and what the session should use
 * @param timeZone as Snowflake names it
 * @param statementSeconds the longest that Snowflake lets any statement of the session run
 */
record Login(
    String address, Map<String, Object> properties, String timeZone, int statementSeconds) {
  private static final String DOMAIN = ".snowflakecomputing.";
  private static final String HTTPS_PORT = "443";

  /** Reading the metadata of a large database can take longer than a query may. */
  private static final int METADATA_SECONDS = 120;

  private static final int LONGEST_SECONDS = 604_800;

  static Login of(Profile profile, WarehouseOptions options) {
    Optional<URI> account = profile.get("ACCOUNT").map(written -> uri(written, "ACCOUNT"));
    // The connection's host and port are those of its own account, and must get no other's secret.
    boolean accountWins =
        profile.variable("HOST").isEmpty() && profile.variable("ACCOUNT").isPresent();
    URI server =
        profile
            .get("HOST")
            .filter(host -> !accountWins)
            .map(written -> uri(written, "HOST"))
            .or(() -> account.map(Login::serverOf))
            .orElseThrow(
                () ->
                    new BadSetting(
                        "SNOWFLAKE_ACCOUNT is not set; set it, as myorg-myaccount, or"
                            + " SNOWFLAKE_CONNECTION_NAME, in the environment or the env file"));
    Map<String, Object> properties = Credentials.of(profile);
    properties.put("account", host(account.orElse(server)).replaceFirst("\\..*", ""));
    for (String name : List.of("ROLE", "WAREHOUSE", "DATABASE", "SCHEMA")) {
      profile.get(name).ifPresent(value -> properties.put(name.toLowerCase(Locale.ROOT), value));
    }
    if (server.getScheme().equalsIgnoreCase("http")) {
      if (!isEncryptedOrLocal("http://" + host(server))) {
        throw new BadSetting("Snowflake is reached only over TLS; write https:// for http://");
      }
      properties.put("ssl", "off");
    }
    String authority = server.getAuthority();
    String port = authority.contains(":") ? "" : ":" + (accountWins ? HTTPS_PORT : port(profile));
    return new Login(
        authority + port,
        Map.copyOf(properties),
        zone(options.timeZone()),
        seconds(profile, options));
  }

  /** What the session must have, whatever the defaults of its user and account. */
  Map<String, Object> sessionParameters() {
    Map<String, Object> parameters = new TreeMap<>();
    parameters.put("QUERY_TAG", "warehouse-context-mcp");
    parameters.put("TIMEZONE", timeZone);
    parameters.put("STATEMENT_TIMEOUT_IN_SECONDS", statementSeconds);
    parameters.put("ABORT_DETACHED_QUERY", true);
    parameters.put("MULTI_STATEMENT_COUNT", 1);
    // Otherwise a quoted name could mean another table than the one that was checked.
    parameters.put("QUOTED_IDENTIFIERS_IGNORE_CASE", false);
    // Otherwise results, tags among them, could be cut short in silence.
    parameters.put("ROWS_PER_RESULTSET", 0);
    return parameters;
  }

  /** For each sign-in after the first, at which a spent passcode would count as a wrong one. */
  Login withoutPasscode() {
    Map<String, Object> rest = new HashMap<>(properties);
    rest.remove(Credentials.PASSCODE);
    return new Login(address, rest, timeZone, statementSeconds);
  }

  /** Whether a secret may be sent to this URL. */
  static boolean isEncryptedOrLocal(String url) {
    return url.matches("(?i)https://.+|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?(/.*)?");
  }

  /** Without the credentials. */
  @Override
  public String toString() {
    return address;
  }

  /** An account or a host, bare or pasted as a URL. */
  private static URI uri(String written, String name) {
    try {
      URI uri = new URI(written.matches("(?i)https?://.*") ? written : "https://" + written);
      String authority = String.valueOf(uri.getRawAuthority());
      // app.snowflake.com is the web console, which no driver can sign in to.
      if (uri.getRawAuthority() != null
          && authority.matches("[\\w.-]+(:\\d{1,5})?")
          && !authority.equalsIgnoreCase("app.snowflake.com")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // The advice below is the same.
    }
    throw new BadSetting(
        "SNOWFLAKE_%s must look like %s; Snowsight shows it under Account details"
            .formatted(name, "myorg-myaccount" + (name.equals("HOST") ? DOMAIN + "com" : "")));
  }

  private static URI serverOf(URI account) {
    String host = host(account);
    return host.toLowerCase(Locale.ROOT).contains(DOMAIN)
        ? account
        : URI.create("https://" + host + DOMAIN + (host.contains(".cn-") ? "cn" : "com"));
  }

  /** {@link URI#getHost} has none for a name with an underscore, as accounts may have. */
  private static String host(URI uri) {
    return uri.getAuthority().replaceFirst(":.*", "");
  }

  private static String port(Profile profile) {
    String port = profile.inFile("port").orElse(HTTPS_PORT);
    if (!port.matches("\\d{1,5}")) {
      throw new BadSetting("The port of the Snowflake connection must be a number");
    }
    return port;
  }

  /** Snowflake takes only the names of the tz database, where fixed offsets have reversed signs. */
  private static String zone(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    int hours = offset.getTotalSeconds() / 3600;
    if (offset.getTotalSeconds() % 3600 != 0 || hours < -12 || hours > 14) {
      throw new BadSetting("Snowflake needs --time-zone as a name, such as Asia/Kolkata");
    }
    return hours == 0 ? "UTC" : String.format(Locale.ROOT, "Etc/GMT%+d", -hours);
  }

  private static int seconds(Profile profile, WarehouseOptions options) {
    Optional<String> written = profile.variable("STATEMENT_TIMEOUT_S").map(String::strip);
    if (written.isEmpty()) {
      long enough = Math.max(METADATA_SECONDS, options.timeout().toSeconds() + 2);
      return (int) Math.min(LONGEST_SECONDS, enough);
    }
    int seconds = written.get().matches("\\d{1,6}") ? Integer.parseInt(written.get()) : 0;
    if (seconds < 1 || seconds > LONGEST_SECONDS) {
      throw new BadSetting(
          "SNOWFLAKE_STATEMENT_TIMEOUT_S must be whole seconds, from 1 to " + LONGEST_SECONDS);
    }
    return seconds;
  }
}
