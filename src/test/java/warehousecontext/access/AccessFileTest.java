package warehousecontext.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.CatalogException;

class AccessFileTest {
  @TempDir Path folder;

  private AccessFile read(String key, String value) throws IOException {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("issuer", "https://login.example");
    keys.put("audience", "https://data.example/mcp");
    keys.put("roles", "[{name: a, groups: [x, 007]}, {name: b, groups: y, catalog: b.yaml}]");
    keys.put(key, value);
    StringBuilder text = new StringBuilder("\uFEFF");
    keys.forEach((name, written) -> text.append(name + ": " + written + "\r\n"));
    if (!Files.exists(folder.resolve("b.yaml"))) {
      Files.writeString(folder.resolve("b.yaml"), "tables: {}");
    }
    Path file = Files.writeString(folder.resolve("access.yaml"), text);
    return AccessFile.read(file, path -> {}, signIn -> signIn.require("DATABASE_URL"));
  }

  @Test
  void theFirstRoleThatSharesAGroupWins() throws IOException {
    AccessFile file = read("scopes", "[read offline, more]");

    assertThat(file.roleOf(Set.of("y", "007")).map(Role::name)).contains("a");
    assertThat(file.roleOf(Set.of("y")).map(Role::name)).contains("b");
    assertThat(file.roleOf(Set.of("z"))).isEmpty();
    assertThat(file.scopes()).containsExactly("read", "offline", "more");
  }

  @Test
  void aRoleWhoseGroupsEarlierRolesAllHaveIsNamed() throws IOException {
    String roles = "[{name: a, groups: x}, {name: b, groups: [x, y]}, {name: c, groups: [y, x]}]";

    assertThat(read("roles", roles).unreachableRoles())
        .singleElement()
        .asString()
        .startsWith("Nobody gets the role c,");
  }

  @Test
  void aReloadNamesEachLimitThatARoleHasLost() throws IOException {
    String whole = "[{name: b, groups: y, catalog: b.yaml, env_file: b.env}]";
    String start = "tables:\n  pay: {hidden: true}\n";
    Files.writeString(folder.resolve("b.env"), "DATABASE_URL=postgresql://b@localhost/shop");
    Files.writeString(folder.resolve("b.yaml"), start + "  staff: {columns: {wage: {pii: true}}}");
    AccessFile before = read("roles", whole);
    Files.writeString(folder.resolve("b.yaml"), start);
    AccessFile cut = read("roles", whole);

    assertThat(cut.openedSince(before))
        .singleElement()
        .asString()
        .contains("b has lost 'pii' on staff.wage.");
    assertThat(read("roles", "[{name: b, groups: y}]").openedSince(cut))
        .singleElement()
        .asString()
        .contains("its env_file, 'hidden' on pay.");
    assertThat(before.openedSince(cut)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          issuer   | http://login.example                      | line 1: 'issuer' must be an https URL
          issuer   | http://localhost.example                  | 'issuer' must be an https URL
          issuer   | login.example                             | 'issuer' must be an https URL
          issuer   | https://a/.well-known/openid-configuration | must end before
          audience | api://6b932e2c                            | line 2: 'audience' must be the URL
          audience | https://data.example/mcp#x                | 'audience' must be the URL
          scopes   | a"b                                       | a scope must be ASCII
          role     | []                                        | did you mean 'roles'
          roles    | []                                        | 'roles' is empty
          roles    | [{name: a, groups: x, unfiltered: v}]     | is for a role with an env_file
          roles    | [{name: a}]                               | needs 'groups'
          roles    | [{name: a, groups: []}]                   | 'groups' is empty
          roles    | [{name: "a\\tb", groups: x}]               | must be one line
          roles    | [{name: a, groups: x}, {name: A, groups: y}] | named 'A' already
          roles    | [{name: a, groups: x, catalogue: b.yaml}] | did you mean 'catalog'
          roles    | [{name: a, groups: x, catalog: }]         | 'catalog' must be text, not empty
          roles    | [{name: a, groups: x, catalog: c.yaml}]   | c.yaml: does not exist
          roles    | [{name: a, groups: x, env_file: }]        | 'env_file' must be text, not empty
          roles    | [{name: a, groups: x, env_file: a.env}]   | a.env does not exist
          roles    | [{name: a, groups: x, env_file: b.yaml}]  | DATABASE_URL is not set
          """)
  void namesEachFault(String key, String value, String cause) {
    assertThatThrownBy(() -> read(key, value))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables: {t: {pii: false}}                        | 'pii: false'
          tables: {t: {Hidden: no}}                        | 'hidden: false'
          tables: {t: {columns: {c: {pii: off}}}}          | 'pii: false'
          tables: {t: {columns: {c: {hidden: false}}}}     | 'hidden: false'
          tables: {t: {columns: {c: {match: true}}}}       | 'match'
          tables: {t: {columns: {c: {sql: email}}}}        | 'sql'
          tables: {t: {columns: {c: {references: u.id}}}}  | 'references'
          tables: {t: {grain: id}}                         | 'grain'
          tables: {t: {upstream: []}}                      | 'upstream'
          tables: {t: {freshness_column: born}}            | 'freshness_column'
          tables: {t: {metrics: {m: {sql: count(*)}}}}     | 'metrics'
          tools: {t: {description: d, sql: SELECT 1}}      | 'tools'
          unlisted: open                                   | 'unlisted: open'
          """)
  void anOverlayThatCouldOpenAnythingIsAnError(String overlay, String named) throws IOException {
    Files.writeString(folder.resolve("b.yaml"), "# For b.\n" + overlay);

    assertThatThrownBy(() -> read("groups_claim", "groups"))
        .isInstanceOf(CatalogException.class)
        .hasMessageContainingAll("b.yaml, line 2", "can only hide and mask more", named);
  }
}
