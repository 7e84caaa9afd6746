package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** Text means what it would mean to psql, signed in with the same role and variables. */
class SessionTest {
  private static Connection admin;

  @BeforeAll
  static void createSchema() throws Exception {
    admin =
        TestServer.shared()
            .create(
                "regional",
                "CREATE TABLE people AS SELECT 'oslo' AS city, 'a@one.example' AS email",
                "CREATE VIEW slashed AS SELECT city || '\\' AS open, email AS shut, '''' AS mark FROM people",
                "CREATE ROLE native LOGIN; GRANT SELECT ON people, slashed TO native");
  }

  @AfterAll
  static void close() throws SQLException {
    if (admin != null) {
      admin.close();
    }
  }

  @BeforeEach
  void reset() throws SQLException {
    Statements.execute(admin, "ALTER DATABASE regional RESET ALL; ALTER ROLE native RESET ALL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          DateStyle = ISO, DMY                ¦ '01/02/2026'::date                 ¦ [2026-02-01]
          DateStyle = German                  ¦ '01.02.2026'::date                 ¦ [2026-02-01]
          DateStyle = SQL, YMD                ¦ '01/02/03'::date                   ¦ [2001-02-03]
          IntervalStyle = sql_standard        ¦ '-1 2:03:04'::interval             ¦ [P-1DT-2H-3M-4S]
          IntervalStyle = sql_standard        ¦ '0'::interval, '-14 mons'::interval ¦ [PT0S, P-1Y-2M]
          IntervalStyle = postgres_verbose    ¦ '-1 2:03:04'::interval             ¦ [P-1DT2H3M4S]
          standard_conforming_strings = off   ¦ length('a\\nb'), 'it\\'s', '\\\\'  ¦ [3, it's, \\]
          standard_conforming_strings = off   ¦ * FROM slashed                     ¦ [oslo\\, ***, ']
          array_nulls = off                   ¦ ('{NULL}'::text[])[1] IS NULL      ¦ [false]
          transform_null_equals = on          ¦ 1 = NULL                           ¦ [false]
          timezone_abbreviations = 'India'    ¦ '2026-01-01 05:30 IST'::timestamptz ¦ [2026-01-01T00:00:00Z]
          """)
  void aSettingOfTheDatabaseDecidesHowTextIsRead(String setting, String values, String row)
      throws Exception {
    Statements.execute(admin, "ALTER DATABASE regional SET " + setting);
    try (Agent agent = open(Map.of())) {
      assertThat(agent.row("SELECT " + values)).hasToString(row);
    }
  }

  @Test
  void theRoleWinsOverTheDatabaseAndTheVariablesOverBoth() throws Exception {
    Statements.execute(
        admin,
        "ALTER DATABASE regional SET DateStyle = YMD; ALTER DATABASE regional SET TimeZone = 'Asia/Tokyo'",
        "ALTER ROLE native SET DateStyle = DMY");
    assertRead(Map.of(), "2003-02-01", "Asia/Tokyo");
    assertRead(Map.of("PGDATESTYLE", "US", "PGTZ", "UTC"), "2003-01-02", "UTC");
    assertRead(Map.of("PGOPTIONS", "-c datestyle=ISO,YMD --timezone=CET"), "2001-02-03", "CET");
  }

  @Test
  void aDemandForSecurityIsNeverIgnored() throws Exception {
    for (var demand :
        Map.of(
                "PGSSLMODE",
                "require",
                "PGCHANNELBINDING",
                "require",
                "PGREQUIREAUTH",
                "scram-sha-256")
            .entrySet()) {
      try (Agent agent = open(Map.ofEntries(demand))) {
        assertThatThrownBy(agent::catalog).as(demand.getKey()).hasMessageContaining("Cannot");
      }
    }
  }

  private static void assertRead(Map<String, String> variables, String day, String zone)
      throws Exception {
    try (Agent agent = open(variables)) {
      assertThat(agent.row("SELECT '01/02/03'::date")).containsExactly(day);
      assertThat(agent.warehouse().timeZone()).contains(zone);
    }
  }

  private static Agent open(Map<String, String> variables) throws Exception {
    Map<String, String> all = new HashMap<>(variables);
    all.put("DATABASE_URL", TestServer.shared().url("native", "regional"));
    WarehouseOptions options = WarehouseOptions.DEFAULTS;
    return new Agent(new Warehouse(new PostgresBackend(Settings.of(all), options), options));
  }
}
