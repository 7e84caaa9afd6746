package warehousecontext.warehouse.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Connection settings. The environment wins over the env file; a blank value, or one that a client
 * passed on as the unexpanded text {@code ${NAME}}, is unset.
 */
public final class Settings {
  private static final Path DEFAULT_ENV_FILE = Path.of(".env");
  private static final Path MOUNTED_SECRETS = Path.of("/run/secrets");

  private final List<Function<String, Optional<String>>> sources;
  private final @Nullable Path secretsFolder;
  private final Set<String> secretsRead = ConcurrentHashMap.newKeySet();

  Settings(Map<String, String> environment, Optional<EnvFile> file, @Nullable Path secretsFolder) {
    this.sources =
        List.of(name -> variable(environment, name), name -> file.flatMap(f -> f.value(name)));
    this.secretsFolder = secretsFolder;
  }

  /** Only these variables, with no env file. */
  public static Settings of(Map<String, String> environment) {
    return new Settings(environment, Optional.empty(), MOUNTED_SECRETS);
  }

  /** These variables over an env file, which must exist. */
  public static Settings of(Map<String, String> environment, Path envFile) {
    return new Settings(environment, Optional.of(new EnvFile(envFile)), MOUNTED_SECRETS);
  }

  /**
   * A role's env file alone. What it leaves out is unset: the environment and the mounted secrets
   * belong to the server's own account, which may see more.
   */
  public static Settings only(Path envFile) {
    return new Settings(Map.of(), Optional.of(new EnvFile(envFile)), null);
  }

  /** Whether these are {@link #only} a file's, so that no default may choose the account. */
  public boolean standAlone() {
    return secretsFolder == null;
  }

  /** These variables over {@code ./.env}, if there is one. */
  public static Settings withDefaultFile(Map<String, String> environment) {
    return Files.isRegularFile(DEFAULT_ENV_FILE)
        ? of(environment, DEFAULT_ENV_FILE)
        : of(environment);
  }

  /** A setting that is safe to show. */
  public Optional<String> get(String name) {
    return sources.stream().flatMap(source -> ifSet(source.apply(name)).stream()).findFirst();
  }

  public String require(String name) {
    return get(name)
        .orElseThrow(
            () ->
                new BadSetting(
                    name
                        + " is not set; set it in "
                        + (standAlone() ? "" : "the environment or ")
                        + "the env file"));
  }

  /**
   * A secret: {@code NAME} or the file that {@code NAME_FILE} names, in the environment and then in
   * the env file; failing those, {@code /run/secrets/name}. From now on {@link #redact} hides it.
   */
  public Optional<String> secret(String name) {
    Optional<String> found =
        sources.stream()
            .flatMap(source -> secretIn(source, name).stream())
            .findFirst()
            .or(() -> mounted(name.toLowerCase(Locale.ROOT)))
            .or(() -> mounted(name));
    found.ifPresent(this::conceal);
    return found;
  }

  /** Has {@link #redact} hide a part of a secret too, such as the password in a URL. */
  public void conceal(String secret) {
    if (!secret.isBlank()) {
      secretsRead.add(secret);
    }
  }

  /** A driver's message without the secrets that were read. */
  public String redact(String message) {
    String safe = message;
    Comparator<String> longestFirst = Comparator.comparingInt(String::length).reversed();
    for (String secret : secretsRead.stream().sorted(longestFirst).toList()) {
      safe = safe.replace(secret, "***");
    }
    return safe;
  }

  private static Optional<String> secretIn(Function<String, Optional<String>> source, String name) {
    String pointer = name + "_FILE";
    return ifSet(source.apply(name))
        // The path stays out of the error: people paste the secret itself there by mistake.
        .or(
            () ->
                ifSet(source.apply(pointer))
                    .flatMap(
                        file ->
                            secretFile(
                                UserFiles.path(file, UserFiles.home(), pointer),
                                "the file in " + pointer)));
  }

  private Optional<String> mounted(String name) {
    if (secretsFolder == null) {
      return Optional.empty();
    }
    Path file = secretsFolder.resolve(name);
    return Files.isRegularFile(file) ? secretFile(file, file.toString()) : Optional.empty();
  }

  private static Optional<String> secretFile(Path file, String label) {
    return ifSet(Optional.of(UserFiles.text(file, label).replaceFirst("[\r\n]+\\z", "")));
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name));
  }

  private static Optional<String> ifSet(Optional<String> value) {
    return value.filter(
        text -> !text.isBlank() && !EnvFile.REFERENCE.matcher(text.strip()).matches());
  }
}
