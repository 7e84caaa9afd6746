package warehousecontext;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.cli.Main;
import warehousecontext.guard.GuardedQuery;

class ArchitectureTest {
  /** Each may import only those after it. */
  private static final List<String> PACKAGES =
      List.of("cli", "mcp", "access", "context", "warehouse", "lineage", "guard", "catalog", "sql");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "warehousecontext." + name + "..").toArray(String[]::new);
  }

  @Test
  void importsRunOneWay() {
    for (int i = 1; i < PACKAGES.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(PACKAGES.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(PACKAGES.subList(0, i)))
          .check(PRODUCT);
    }
  }

  /**
   * Each pass may import only the passes listed with it, and of the guard itself only its words.
   */
  @ParameterizedTest
  @CsvSource({
    "parse, parse",
    "metrics, metrics|parse",
    "resolve, resolve|parse",
    "privacy, privacy|resolve|parse|grain",
    "order, order|privacy|resolve|parse|grain",
    "grain, grain|resolve",
    "suspects, suspects|resolve",
    "rewrite, rewrite|resolve|privacy|order|grain"
  })
  void aPassKnowsOnlyThePassesBeforeIt(String pass, String known) {
    noClasses()
        .that()
        .resideInAPackage("warehousecontext.guard." + pass)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "warehousecontext\\.guard\\.(?!(" + known + ")\\.|(Refusal|Limit|Warning)\\b).*")
        .check(PRODUCT);
  }

  /** The checks and the rewrites see the analysis, and never the resolver at work. */
  @Test
  void onlyTheGuardAndLineageResolve() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "warehousecontext.guard", "warehousecontext.guard.resolve", "warehousecontext.lineage")
        // A view's definition is a statement of its own.
        .and()
        .doNotHaveFullyQualifiedName("warehousecontext.guard.order.Views")
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("warehousecontext.guard.resolve.Resolver")
        .check(PRODUCT);
  }

  @Test
  void everyClassIsInOneOfThosePackages() {
    noClasses().should().resideOutsideOfPackages(packages(PACKAGES)).check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "io.modelcontextprotocol, mcp",
    "reactor, mcp",
    "org.eclipse.jetty, mcp.http",
    "jakarta.servlet, mcp.http",
    "net.sf.jsqlparser, guard.parse",
    "java.sql, warehouse",
    "org.duckdb, warehouse.duckdb",
    "net.snowflake, warehouse.snowflake",
    "com.databricks, warehouse.databricks",
    "io.trino, warehouse.trino",
    "org.postgresql, warehouse.postgres",
    "org.sqlite, warehouse.sqlite",
    "org.mariadb, warehouse.mysql",
    "oracle, warehouse.oracle",
    "org.yaml, catalog",
    "de.siegmar, context.export",
    "com.nimbusds, access",
    "picocli, cli"
  })
  void aLibraryIsKnownToOnePackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("warehousecontext." + home + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineChoosesABackend() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("mcp", "context")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("warehousecontext.warehouse.*..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheOperatorsCommandsLiftTheLastNet() {
    noClasses()
        .that()
        .resideOutsideOfPackage("warehousecontext.context.operator")
        .should()
        .callMethod(GuardedQuery.class, "unscreened")
        .check(PRODUCT);
  }

  @Test
  void snapshotsStayInsideTheContext() {
    noClasses()
        .that()
        .resideOutsideOfPackage("warehousecontext.context..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("warehousecontext\\.context\\.snapshot\\.Snapshots?")
        .check(PRODUCT);
  }

  /** StoredOrder compares PII in the warehouse, which no agent may cause. */
  @ParameterizedTest
  @CsvSource({
    "context.operator.StoredOrder, context.operator.Checkup",
    "context.operator.Checkup, cli.CheckCommand"
  })
  void onlyTheCheckCommandCanReachTheMeasureOfStoredOrder(String used, String user) {
    noClasses()
        .that()
        .haveNameNotMatching("warehousecontext\\.(" + used + "|" + user + ")(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("warehousecontext." + used)
        .check(PRODUCT);
  }

  @Test
  void nothingPrintsToStandardOutput() {
    noClasses().should().accessField(System.class, "out").check(PRODUCT);
  }
}
