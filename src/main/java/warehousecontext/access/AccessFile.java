package warehousecontext.access;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Overlay;
import warehousecontext.catalog.file.OverlayFile;
import warehousecontext.catalog.yaml.YamlValue;
import warehousecontext.context.FileStamp;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/**
 * The file that {@code --access} names, with all the files that it names in turn.
 *
 * @param audiences what a token may be for; the first is this server's URL
 * @param scopes what a client is told to ask the issuer for
 */
public record AccessFile(
    String issuer,
    List<String> audiences,
    String groupsClaim,
    List<String> scopes,
    List<Entry> entries) {

  private static final List<String> KEYS =
      List.of("issuer", "audience", "groups_claim", "scopes", "roles");
  private static final List<String> ROLE_KEYS =
      List.of("name", "groups", "catalog", "env_file", "unfiltered");

  /** A role, and the groups whose members get it. */
  public record Entry(Role role, Set<String> groups) {}

  /** Tries a role's settings without connecting, and throws a {@link BadSetting} if they fail. */
  @FunctionalInterface
  public interface Trial {
    void of(Settings signIn);
  }

  /** Reads and checks the files, or throws a {@link CatalogException}. */
  public static AccessFile read(Path file, Consumer<Path> watch, Trial trial) {
    watch.accept(file);
    YamlValue.Fields fields = YamlValue.read(file).fields(KEYS);
    String issuer = issuer(fields.required("issuer"));
    List<YamlValue> audiences = some(fields.required("audience"));
    url(audiences.get(0), "the URL by which clients reach this server, as https://host/mcp");
    List<Entry> entries = new ArrayList<>();
    for (YamlValue role : some(fields.required("roles"))) {
      entries.add(entry(role.fields(ROLE_KEYS), entries, new Beside(file, watch), trial));
    }
    return new AccessFile(
        issuer,
        audiences.stream().map(YamlValue::text).toList(),
        fields.get("groups_claim").map(YamlValue::text).orElse("groups"),
        fields.get("scopes").stream()
            .flatMap(scopes -> scopes.oneOrMore().stream())
            .flatMap(scopes -> scopes(scopes).stream())
            .toList(),
        List.copyOf(entries));
  }

  /** This server's URL. */
  public URI resource() {
    return URI.create(audiences.get(0));
  }

  public List<Role> roles() {
    return entries.stream().map(Entry::role).toList();
  }

  /**
   * A warning for each role that has lost a limit. A file that is cut short is often still valid.
   */
  public List<String> openedSince(AccessFile before) {
    List<String> warnings = new ArrayList<>();
    for (Role role : roles()) {
      List<String> lost =
          before.roles().stream()
              .filter(old -> old.name().equals(role.name()))
              .flatMap(old -> old.limits().stream())
              .filter(Predicate.not(Set.copyOf(role.limits())::contains))
              .toList();
      if (!lost.isEmpty()) {
        warnings.add(
            "The role %s has lost %s. If that was not meant, see whether its files are whole."
                .formatted(role.name(), String.join(", ", lost)));
      }
    }
    return warnings;
  }

  /** A warning for each role that nobody can get. Its members then have another's limits. */
  public List<String> unreachableRoles() {
    List<String> warnings = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Entry entry : entries) {
      if (!taken.addAll(entry.groups())) {
        warnings.add(
            "Nobody gets the role %s, since earlier roles have all its groups. Move it up, or change the groups."
                .formatted(entry.role().name()));
      }
    }
    return warnings;
  }

  /** The first role that shares a group with a token. */
  Optional<Role> roleOf(Set<String> groups) {
    return entries.stream()
        .filter(entry -> !Collections.disjoint(entry.groups(), groups))
        .map(Entry::role)
        .findFirst();
  }

  private static Entry entry(
      YamlValue.Fields fields, List<Entry> earlier, Beside beside, Trial trial) {
    YamlValue name = fields.required("name");
    if (!name.text().matches("\\P{Cc}{1,64}")) {
      throw name.error("a role's name must be one line of at most 64 characters");
    }
    if (earlier.stream().anyMatch(other -> other.role().name().equalsIgnoreCase(name.text()))) {
      throw name.error("there is a role named '" + name.text() + "' already");
    }
    List<String> groups = some(fields.required("groups")).stream().map(YamlValue::text).toList();
    List<Role.Source> sources = new ArrayList<>();
    Overlay overlay =
        fields
            .get("catalog")
            .map(path -> OverlayFile.read(beside.find(path, sources)))
            .orElse(null);
    Settings signIn =
        fields
            .get("env_file")
            .map(path -> signIn(path, beside.find(path, sources), trial))
            .orElse(null);
    List<YamlValue> unfiltered =
        fields.get("unfiltered").map(YamlValue::oneOrMore).orElse(List.of());
    if (signIn == null && !unfiltered.isEmpty()) {
      throw unfiltered.get(0).error("'unfiltered' is for a role with an env_file");
    }
    List<String> tables = unfiltered.stream().map(YamlValue::text).toList();
    return new Entry(new Role(name.text(), overlay, signIn, tables, sources), Set.copyOf(groups));
  }

  private static Settings signIn(YamlValue key, Path file, Trial trial) {
    try {
      Settings signIn = Settings.only(file);
      trial.of(signIn);
      return signIn;
    } catch (BadSetting e) {
      throw key.error("the env_file " + key.text() + " cannot be used: " + e.getMessage());
    }
  }

  /** Finds the files that the access file names. */
  private record Beside(Path accessFile, Consumer<Path> watch) {
    Path find(YamlValue written, List<Role.Source> sources) {
      try {
        Path file = accessFile.resolveSibling(written.text());
        watch.accept(file);
        sources.add(new Role.Source(file, FileStamp.of(file)));
        return file;
      } catch (InvalidPathException e) {
        throw written.error("'" + written.key() + "' is not a path");
      }
    }
  }

  private static List<YamlValue> some(YamlValue value) {
    List<YamlValue> items = value.oneOrMore();
    if (items.isEmpty()) {
      throw value.error("'" + value.key() + "' is empty");
    }
    return items;
  }

  private static String issuer(YamlValue value) {
    String wanted = "an https URL, or an http one on loopback";
    URI url = url(value, wanted);
    if (!Discovery.isSafe(url)) {
      throw value.error("'issuer' must be " + wanted);
    }
    if (url.getPath().contains("/.well-known/")) {
      throw value.error("'issuer' must end before /.well-known/, as a token's iss does");
    }
    return value.text();
  }

  private static URI url(YamlValue value, String wanted) {
    CatalogException wrong = value.error("'" + value.key() + "' must be " + wanted);
    try {
      URI url = new URI(value.text());
      if (!value.text().matches("(?i)https?://[!-~&&[^?#]]+")
          || url.getHost() == null
          || url.getUserInfo() != null) {
        throw wrong;
      }
      return url;
    } catch (URISyntaxException e) {
      throw wrong;
    }
  }

  /** They are quoted in a header. */
  private static List<String> scopes(YamlValue value) {
    if (!value.text().matches("[ -~&&[^\"\\\\]]+")) {
      throw value.error("a scope must be ASCII, with no \" or \\");
    }
    return List.of(value.text().split(" +"));
  }
}
