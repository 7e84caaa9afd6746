package warehousecontext.warehouse.trino;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.DatabaseUrl;
import warehousecontext.warehouse.settings.Settings;

/** Where the coordinator is and how to sign in, from {@code DATABASE_URL} and the secrets. */
final class Endpoint {
  private static final String FORM = "trino://user@host:port/catalog/schema";

  /** The driver's other options can load classes, log secrets, or change what SQL means. */
  private static final List<String> PASSED_ON =
      List.of(
          "SSL",
          "SSLVerification",
          "SSLTrustStorePath",
          "SSLTrustStorePassword",
          "SSLTrustStoreType",
          "SSLUseSystemTrustStore",
          "SSLKeyStorePath",
          "SSLKeyStorePassword",
          "SSLKeyStoreType",
          "hostnameInCertificate",
          "accessToken",
          "sessionUser",
          "roles",
          "source",
          "clientTags",
          "httpProxy",
          "socksProxy");

  private final Settings settings;
  private final Map<String, String> options = new HashMap<>();
  private final String catalog;
  private final String schema;
  private final boolean tls;
  private final String address;

  /** Throws a {@link BadSetting} with the cause. */
  Endpoint(Settings settings) {
    this.settings = settings;
    DatabaseUrl url = DatabaseUrl.read(settings, "trino");
    String[] path = url.database().toLowerCase(Locale.ROOT).split("/");
    check(
        !url.hosts().isEmpty() && !url.hosts().contains(","), "must name one host, as in " + FORM);
    check(
        path.length > 0 && path.length <= 2 && !path[0].isEmpty(),
        "must end in a catalog and a schema, as in " + FORM);
    catalog = path[0];
    schema = path.length == 2 ? path[1] : "default";

    options.put("source", "warehouse-context-mcp");
    url.parameters().forEach((name, value) -> options.put(known(name), value));
    Optional.ofNullable(options.get("accessToken")).ifPresent(settings::conceal);
    Optional.ofNullable(url.user()).ifPresent(user -> options.put("user", user));
    Optional.ofNullable(url.password())
        .filter(password -> !password.isEmpty())
        .or(() -> settings.secret("TRINO_PASSWORD"))
        .ifPresent(password -> options.put("password", password));
    boolean hasToken = token().isPresent();
    check(!(hasToken && hasPassword()), "comes with both a password and a token; give one");
    check(url.user() != null || hasToken, "must name a user, as in " + FORM);

    tls = wantsTls(url.hosts(), hasToken || hasPassword());
    options.put("SSL", String.valueOf(tls));
    address = url.hosts().matches(".*:\\d+") ? url.hosts() : url.hosts() + (tls ? ":443" : ":8080");
  }

  String address() {
    return address;
  }

  String catalog() {
    return catalog;
  }

  String schema() {
    return schema;
  }

  boolean usesTls() {
    return tls;
  }

  boolean hasPassword() {
    return options.containsKey("password");
  }

  /** The user whom requests name, unless the token alone says who it is. */
  Optional<String> user() {
    return Optional.ofNullable(options.getOrDefault("sessionUser", options.get("user")));
  }

  /** For a new connection. A token's file is read again, as tokens are short-lived. */
  Properties properties() {
    Properties properties = new Properties();
    properties.putAll(options);
    token().ifPresent(token -> properties.setProperty("accessToken", token));
    return properties;
  }

  private Optional<String> token() {
    return Optional.ofNullable(options.get("accessToken")).or(() -> settings.secret("TRINO_TOKEN"));
  }

  private boolean wantsTls(String host, boolean hasSecret) {
    String stated = options.get("SSL");
    if (stated == null) {
      return hasSecret
          || host.endsWith(":443")
          || options.keySet().stream().anyMatch(name -> name.startsWith("SSL"));
    }
    check(stated.matches("(?i)true|false"), "must have SSL=true or SSL=false");
    check(
        Boolean.parseBoolean(stated) || !hasSecret,
        "has SSL=false, but a password or token is sent only over TLS");
    return Boolean.parseBoolean(stated);
  }

  /** The name stays out of the error: it may be the end of a password that was not escaped. */
  private static String known(String name) {
    return PASSED_ON.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> bad("has an option that is none of " + String.join(", ", PASSED_ON)));
  }

  private static void check(boolean valid, String complaint) {
    if (!valid) {
      throw bad(complaint);
    }
  }

  private static BadSetting bad(String complaint) {
    return new BadSetting("DATABASE_URL " + complaint);
  }
}
