package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.DatabaseUrl;
import warehousecontext.warehouse.settings.Settings;

/** Where the server is and how to sign in, from {@code DATABASE_URL}. */
final class Endpoint {
  private static final String PREFERRED = "preferred";
  private static final String CONNECT_MILLIS = "10000";

  /** The driver's modes, by the names that MySQL's clients and hosting providers give them. */
  private static final Map<String, List<String>> TLS_MODES =
      Map.of(
          PREFERRED,
          List.of(PREFERRED, "prefer"),
          "disable",
          List.of("disable", "disabled", "false", "0"),
          "trust",
          List.of("trust", "required", "require", "acceptinvalidcerts"),
          "verify-ca",
          List.of("verifyca"),
          "verify-full",
          List.of("verifyfull", "verifyidentity", "strict", "true", "1", "rejectunauthorizedtrue"));

  private final DatabaseUrl url;
  private final Properties properties = new Properties();
  private final String tlsMode;

  Endpoint(Settings settings) {
    url = DatabaseUrl.read(settings, "mysql", "mariadb");
    if (url.hosts().isEmpty() || url.user() == null) {
      throw new BadSetting(
          "DATABASE_URL needs a user and a host; write it as mysql://user:password@host:port/database");
    }
    properties.setProperty("user", url.user());
    properties.setProperty("password", Objects.requireNonNullElse(url.password(), ""));
    url.parameters().forEach(this::take);
    String unnamed = properties.containsKey("serverSslCert") ? "verify-ca" : PREFERRED;
    tlsMode = properties.getProperty("sslMode", unnamed);
    properties.setProperty("connectTimeout", CONNECT_MILLIS);
    properties.setProperty("allowMultiQueries", "false");
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("permitRedirect", "false");
    // Otherwise TINYINT(1) reads 2 as true, and a YEAR as a date.
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("yearIsDateType", "false");
    properties.setProperty("connectionAttributes", "program_name:warehouse-context-mcp");
  }

  String hosts() {
    return url.hosts();
  }

  /** The database that the URL names, or empty. */
  String database() {
    return url.database();
  }

  /**
   * Connects without a default database. Tables are always printed with theirs, and a bare name can
   * then never call a stored function.
   */
  Connection connect(Duration longestSilence) throws SQLException {
    if (!tlsMode.equals(PREFERRED)) {
      return connect(tlsMode, longestSilence);
    }
    try {
      return connect("trust", longestSilence);
    } catch (SQLException e) {
      // The driver has no such mode, and no code for this failure.
      if (String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
        return connect("disable", longestSilence);
      }
      throw e;
    }
  }

  private Connection connect(String mode, Duration longestSilence) throws SQLException {
    UnknownTypes.readAsBytes();
    Properties all = new Properties();
    all.putAll(properties);
    all.setProperty("sslMode", mode);
    all.setProperty("socketTimeout", "" + Math.min(Integer.MAX_VALUE, longestSilence.toMillis()));
    return Sockets.connect("jdbc:mariadb://" + url.hosts() + "/", all);
  }

  /** Other options are dropped: the driver's can load classes, run SQL and undo the lock-down. */
  private void take(String parameter, String value) {
    String name = plain(parameter);
    switch (name) {
      case "sslmode", "sslaccept" -> properties.setProperty("sslMode", tlsMode(parameter, value));
      case "ssl", "usessl", "tls" -> properties.putIfAbsent("sslMode", tlsMode(parameter, value));
      case "sslca", "sslrootcert", "serversslcert" ->
          properties.setProperty("serverSslCert", value);
      case "keystore" -> properties.setProperty("keyStore", value);
      case "keystorepassword" -> properties.setProperty("keyStorePassword", value);
      case "allowpublickeyretrieval" -> properties.setProperty("allowPublicKeyRetrieval", value);
      default -> {
        // Dropping one of these would give less protection than was asked for.
        if (name.matches(".*(ssl|tls|certificate|truststore).*")) {
          throw new BadSetting(
              "DATABASE_URL has the option %s, which is not supported; use ssl-mode and ssl-ca"
                  .formatted(parameter));
        }
      }
    }
  }

  private static String tlsMode(String parameter, String value) {
    return TLS_MODES.entrySet().stream()
        .filter(mode -> mode.getValue().contains(plain(value)))
        .map(Map.Entry::getKey)
        .findAny()
        .orElseThrow(
            () ->
                new BadSetting(
                    "DATABASE_URL has an unknown value for %s; use ssl-mode=DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"
                        .formatted(parameter)));
  }

  private static String plain(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
  }
}
