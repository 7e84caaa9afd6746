package warehousecontext.warehouse.postgres;

import static java.util.Map.entry;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.DatabaseUrl;
import warehousecontext.warehouse.settings.Settings;
import warehousecontext.warehouse.settings.UserFiles;

/**
 * Connection options by libpq's names and with its precedence: the URL, then the service that it or
 * {@code PGSERVICE} names, then the {@code PG…} variables.
 */
final class LibpqOptions {
  /** Those whose variable is PG and the name in capitals, without underscores. */
  private static final List<String> REGULAR =
      List.of(
          ("host hostaddr port user passfile service options channel_binding require_auth sslmode"
                  + " requiressl sslnegotiation sslcert sslkey sslcertmode sslrootcert sslcrl"
                  + " sslcrldir sslsni ssl_min_protocol_version ssl_max_protocol_version"
                  + " min_protocol_version gssencmode krbsrvname gsslib target_session_attrs"
                  + " load_balance_hosts datestyle")
              .split(" "));

  private static final Map<String, String> IRREGULAR =
      Map.of(
          "dbname", "PGDATABASE",
          "application_name", "PGAPPNAME",
          "connect_timeout", "PGCONNECT_TIMEOUT",
          "timezone", "PGTZ");

  /** As a JDBC URL spells them. */
  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          entry("sslNegotiation", "sslnegotiation"),
          entry("channelBinding", "channel_binding"),
          entry("requireAuth", "require_auth"),
          entry("gssEncMode", "gssencmode"),
          entry("connectTimeout", "connect_timeout"),
          entry("ApplicationName", "application_name"),
          entry("targetServerType", "target_session_attrs"));

  private static final Pattern PASSFILE_FIELD = Pattern.compile("((?:\\\\.|[^:])*+)(?::|$)");

  private record Option(String value, String origin) {}

  private final Map<String, Option> options = new HashMap<>();
  private final Settings settings;

  LibpqOptions(DatabaseUrl url, Settings settings) {
    this.settings = settings;
    url.parameters().forEach((name, value) -> inUrl(SYNONYMS.getOrDefault(name, name), value));
    inUrl("host", url.hosts());
    inUrl("dbname", url.database());
    Optional.ofNullable(url.user()).ifPresent(user -> inUrl("user", user));
    Optional.ofNullable(url.password()).ifPresent(password -> inUrl("password", password));
    if (get("ssl").filter(ssl -> !ssl.equalsIgnoreCase("false")).isPresent()) {
      inUrl("sslmode", "verify-full");
    }
    get("service").or(() -> settings.get("PGSERVICE")).ifPresent(this::takeService);
    REGULAR.forEach(
        name -> inVariable(name, "PG" + name.replace("_", "").toUpperCase(Locale.ROOT)));
    IRREGULAR.forEach(this::inVariable);
    if (get("password").isEmpty()) {
      settings.secret("PGPASSWORD").ifPresent(value -> add("password", value, "PGPASSWORD"));
    }
    get("password").ifPresent(settings::conceal);
    if (settings.standAlone() && get("user").isEmpty()) {
      throw new BadSetting("it names no user, so the role would sign in as the server does");
    }
  }

  Optional<String> get(String name) {
    return Optional.ofNullable(options.get(name)).map(Option::value);
  }

  /** Throws a {@link BadSetting} that says where the option is set, unless its value matches. */
  void require(String name, String allowed, String complaint) {
    Option option = options.get(name);
    if (option != null && !option.value().matches(allowed)) {
      throw new BadSetting(option.origin() + " " + complaint);
    }
  }

  /** From the password file that is named, if one is. The driver reads the usual one itself. */
  Optional<String> filedPassword(String host, String port) {
    String user = get("user").orElse(System.getProperty("user.name"));
    List<String> wanted = List.of(host, port, get("dbname").orElse(user), user);
    Optional<String> password =
        get("passfile").map(name -> path(name, "PGPASSFILE")).filter(Files::exists).stream()
            .flatMap(file -> UserFiles.text(file, "The password file").lines())
            .flatMap(line -> passwordIn(line, wanted).stream())
            .findFirst();
    password.ifPresent(settings::conceal);
    return password;
  }

  /** A line is {@code host:port:database:user:password}, with * for any. */
  private static Optional<String> passwordIn(String line, List<String> wanted) {
    List<String> fields =
        PASSFILE_FIELD
            .matcher(line)
            .results()
            .map(f -> f.group(1).replaceAll("\\\\(.)", "$1"))
            .toList();
    for (int i = 0; i < wanted.size(); i++) {
      if (fields.size() <= wanted.size() || !List.of("*", wanted.get(i)).contains(fields.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(fields.get(wanted.size()));
  }

  private void takeService(String service) {
    Path own = path(settings.get("PGSERVICEFILE").orElse("~/.pg_service.conf"), "PGSERVICEFILE");
    Optional<Path> shared =
        settings.get("PGSYSCONFDIR").map(dir -> path(dir + "/pg_service.conf", "PGSYSCONFDIR"));
    List<String> lines =
        Stream.concat(Stream.of(own), shared.stream())
            .filter(Files::exists)
            .flatMap(file -> section(file, service).stream())
            .findFirst()
            .orElseThrow(() -> new BadSetting("The service " + service + " is not in " + own));
    for (String line : lines) {
      String[] sides = line.split("=", 2);
      if (sides.length < 2) {
        throw new BadSetting("The service " + service + " has a line that is not name=value");
      }
      add(sides[0].strip(), sides[1].strip(), sides[0].strip() + " in the service " + service);
    }
  }

  private static Optional<List<String>> section(Path file, String service) {
    List<String> lines =
        new ArrayList<>(UserFiles.text(file, file.toString()).lines().map(String::strip).toList());
    lines.removeIf(line -> line.isEmpty() || line.startsWith("#"));
    int start = lines.indexOf("[" + service + "]");
    return start < 0
        ? Optional.empty()
        : Optional.of(lines.stream().skip(start + 1L).takeWhile(l -> !l.startsWith("[")).toList());
  }

  private static Path path(String written, String label) {
    return UserFiles.path(written, UserFiles.home(), label);
  }

  private void inUrl(String name, String value) {
    add(name, value, name + " in DATABASE_URL");
  }

  private void inVariable(String name, String variable) {
    settings.get(variable).ifPresent(value -> add(name, value.strip(), variable));
  }

  private void add(String name, String value, String origin) {
    if (!value.isEmpty()) {
      options.putIfAbsent(name, new Option(value, origin));
    }
  }
}
