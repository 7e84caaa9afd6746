package warehousecontext.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.DatabaseUrl;
import warehousecontext.warehouse.settings.Settings;
import warehousecontext.warehouse.settings.UserFiles;

/** Where the server is and how to sign in: {@link LibpqOptions} in the driver's terms. */
final class Address {
  /** The options that are passed on. The driver's others can load classes and undo the lock. */
  private static final Map<String, String> PASSED =
      Map.ofEntries(
          entry("user", "user"),
          entry("password", "password"),
          entry("sslrootcert", "sslrootcert"),
          entry("sslcert", "sslcert"),
          entry("sslkey", "sslkey"),
          entry("sslpassword", "sslpassword"),
          entry("sslnegotiation", "sslNegotiation"),
          entry("channel_binding", "channelBinding"),
          entry("require_auth", "requireAuth"),
          entry("gssencmode", "gssEncMode"),
          entry("krbsrvname", "kerberosServerName"),
          entry("gsslib", "gsslib"),
          entry("connect_timeout", "connectTimeout"),
          entry("application_name", "ApplicationName"),
          entry("options", "options"),
          entry("target_session_attrs", "targetServerType"));

  /** The values that the driver can obey, for each option where it cannot obey all. */
  private static final Map<String, String> OBEYED =
      Map.ofEntries(
          entry("sslmode", "disable|allow|prefer|require|no-verify|verify-ca|verify-full"),
          entry("sslnegotiation", "postgres|direct"),
          entry("channel_binding", "disable|prefer|require"),
          entry("gssencmode", "disable|allow|prefer|require"),
          entry("sslcertmode", "allow"),
          entry("sslsni", "1"),
          entry("ssl_min_protocol_version", "TLSv1|TLSv1.1|TLSv1.2"),
          entry("ssl_max_protocol_version", "TLSv1.3"),
          entry("min_protocol_version", "3.0"));

  /** The driver's words for libpq's values of {@code target_session_attrs}. */
  private static final Map<String, String> SERVER_TYPES =
      Map.of(
          "read-write", "primary",
          "read-only", "secondary",
          "standby", "secondary",
          "prefer-standby", "preferSecondary");

  private static final Pattern SEARCH_PATH =
      Pattern.compile("(?i)(?:^|\\s)(?:-c\\s*|--)search[_-]path=((?:\\\\.|\\S)*+)");
  private static final Pattern LISTED = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s][^,]*");

  private final LibpqOptions options;
  private final String hosts;

  Address(Settings settings) {
    DatabaseUrl url = DatabaseUrl.read(settings, "postgresql", "postgres");
    options = new LibpqOptions(url, settings);
    options.require("host", "[^/@]*", "names a Unix socket; give a host and a port instead");
    options.require("host", "[\\w.:%,\\[\\]-]+", "is not a host");
    options.require("port", "\\d{1,5}(,\\d{1,5})*", "is not a port");
    options.require("connect_timeout", "\\d{1,6}", "must be a number of seconds");
    options.require("hostaddr", "", "is not supported; give the address as the host");
    for (String revocations : List.of("sslcrl", "sslcrldir")) {
      options.require(revocations, "", "is not supported: no revocation list would be checked");
    }
    OBEYED.forEach(
        (name, values) ->
            options.require(name, "(?i)" + values, "can only be " + values.replace("|", " or ")));
    if (options.get("sslrootcert").equals(Optional.of("system"))) {
      options.require("sslmode", "require|verify-.*", "is too weak for sslrootcert=system");
    }
    hosts = withPorts(url.parameters().containsKey("port"));
  }

  String hosts() {
    return hosts;
  }

  String jdbcUrl() {
    String database = options.get("dbname").orElse("");
    return "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database, UTF_8);
  }

  /** The schemas that the URL lists, as JDBC, Prisma and libpq's {@code options} write them. */
  List<String> schemas() {
    String path =
        options
            .get("currentSchema")
            .or(() -> options.get("schema"))
            .or(() -> options.get("options").flatMap(Address::searchPath))
            .orElse("");
    return LISTED
        .matcher(path)
        .results()
        .map(
            name ->
                name.group(1) == null ? name.group().strip() : name.group(1).replace("\"\"", "\""))
        .toList();
  }

  /** The last setting counts, and a backslash escapes a space. */
  private static Optional<String> searchPath(String switches) {
    return SEARCH_PATH
        .matcher(switches)
        .results()
        .reduce((earlier, later) -> later)
        .map(setting -> setting.group(1).replaceAll("\\\\(.)", "$1"));
  }

  /** An option by libpq's name. {@code PGDATESTYLE} is datestyle, and {@code PGTZ} timezone. */
  Optional<String> option(String name) {
    return options.get(name);
  }

  Properties properties() {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "warehouse-context-mcp");
    PASSED.forEach(
        (name, key) -> options.get(name).ifPresent(value -> properties.setProperty(key, value)));
    SERVER_TYPES.forEach((libpq, driver) -> properties.replace("targetServerType", libpq, driver));
    if (options.get("load_balance_hosts").equals(Optional.of("random"))) {
      properties.setProperty("loadBalanceHosts", "true");
    }
    String first = hosts.split(",", -1)[0];
    String host = first.replaceFirst(":\\d+$", "");
    String port = first.equals(host) ? "5432" : first.substring(host.length() + 1);
    options.filedPassword(host, port).ifPresent(word -> properties.putIfAbsent("password", word));
    secure(properties);
    return properties;
  }

  private void secure(Properties properties) {
    Optional<String> root = options.get("sslrootcert");
    boolean system = root.equals(Optional.of("system"));
    boolean hasRoot =
        root.isPresent() || Files.exists(UserFiles.home().resolve(".postgresql/root.crt"));
    boolean required = options.get("requiressl").equals(Optional.of("1"));
    String mode =
        options.get("sslmode").orElse(system ? "verify-full" : required ? "require" : "prefer");
    properties.setProperty(
        "sslmode",
        switch (mode) {
          case "no-verify" -> "require";
          // With a root certificate at hand libpq verifies against it, and the driver would not.
          case "require" -> hasRoot ? "verify-ca" : mode;
          default -> mode;
        });
    // Without a root certificate of its own, the driver would not fall back on Java's.
    if (system || (mode.equals("verify-full") && !hasRoot && options.get("sslcert").isEmpty())) {
      properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
  }

  /**
   * There is one port for all hosts, or one for each. Only the URL's own replaces a written one.
   */
  private String withPorts(boolean replace) {
    String[] names = options.get("host").orElse("localhost").split(",", -1);
    String[] ports = options.get("port").orElse("").split(",", -1);
    if (ports.length > 1 && ports.length != names.length) {
      throw new BadSetting("There must be one port for all hosts, or one for each");
    }
    List<String> places = new ArrayList<>();
    for (int i = 0; i < names.length; i++) {
      String place = names[i].matches("[^\\[]*:.*:.*") ? "[" + names[i] + "]" : names[i];
      String host = place.replaceFirst(":\\d+$", "");
      String port = ports[ports.length == 1 ? 0 : i];
      places.add(!port.isEmpty() && (replace || host.equals(place)) ? host + ":" + port : place);
    }
    return String.join(",", places);
  }
}
