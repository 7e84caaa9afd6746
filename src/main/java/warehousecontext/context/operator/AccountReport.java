package warehousecontext.context.operator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.context.Knowledge;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Assumption.Finding;
import warehousecontext.warehouse.Assumption.Verdict;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;

/**
 * Tests on the user's own account what the server takes for granted. It is meant for a bug report,
 * so it holds only fixed text, counts, version numbers and error codes. It scans no table.
 */
public final class AccountReport {
  /** Where tags come table by table, each costs statements. */
  private static final int TABLES_TRIED = 20;

  /** What a wrong rule of quoting, or a wrong character set, would change. */
  private static final String AWKWARD_TEXT = "it's \\' \"q\" {fn x} ? -- é";

  private final Warehouse warehouse;
  private final Snapshots snapshots;
  private final Cancellation cancellation;
  private final List<Finding> findings = new ArrayList<>();

  private AccountReport(Warehouse warehouse, Knowledge knowledge, Cancellation cancellation) {
    this.warehouse = warehouse;
    this.snapshots = knowledge.over(warehouse, unmatched -> {});
    this.cancellation = cancellation;
  }

  /** The findings in order. If the first has failed, it is the only one. */
  public static List<Finding> of(
      Warehouse warehouse, Knowledge knowledge, Cancellation cancellation) {
    AccountReport report = new AccountReport(warehouse, knowledge, cancellation);
    String signsIn = "The role can sign in, lock its session down and read the metadata";
    try {
      report.findings.add(new Finding(signsIn, Verdict.held(size(warehouse.metadata()))));
    } catch (Refusal refusal) {
      return List.of(new Finding(signsIn, Verdict.failed("check without --account says why")));
    }
    report.testAll();
    return report.findings;
  }

  private static String size(Metadata metadata) {
    return "schemas served: %d, tables and views read: %d"
        .formatted(metadata.schemas().size(), metadata.tables().size());
  }

  private void testAll() {
    test("The served schemas hold a table", () -> someOf(served().size()));
    test("Each table's details can be read", this::details);
    test("Each view's definition can be read", () -> ofViews(view -> view.definition() != null));
    test("Each view's definition can be traced", this::tracing);
    test("The role can only read", () -> noneOf(warehouse.excessPrivileges()));
    test("The role has each grant that queries need", () -> noneOf(warehouse.missingPrivileges()));
    test("Text means to the warehouse what it means to the guard", this::quoting);
    test("A guarded query of a table runs", this::emptyQuery);
    if (warehouse.estimates()) {
      test("A table's scan has an estimate, for --max-scan", this::estimate);
    }
    try {
      findings.addAll(warehouse.testAssumptions(cancellation));
    } catch (Refusal refusal) {
      findings.add(new Finding("What is particular to this backend", Verdict.untested(refusal)));
    }
  }

  private void test(String claim, Supplier<Verdict> test) {
    try {
      findings.add(new Finding(claim, test.get()));
    } catch (Refusal refusal) {
      findings.add(new Finding(claim, Verdict.untested(refusal)));
    }
  }

  private Verdict details() {
    long read = tried().stream().filter(this::hasDetails).count();
    long tagged =
        warehouse.metadataFor(Set.of()).tables().stream()
            .flatMap(table -> table.columns().stream())
            .filter(
                column ->
                    column.piiEvidence().contains(PiiKind.DECLARED)
                        || column.piiEvidence().contains(PiiKind.CLASSIFIED))
            .count();
    Verdict each = Verdict.ofEach(read, tried().size());
    return new Verdict(each.outcome(), each.detail() + "; columns with a PII tag: " + tagged);
  }

  private Verdict tracing() {
    Snapshot snapshot = snapshots.current();
    return ofViews(
        view -> view.definition() != null && snapshot.tracer().obstacle(view.name()).isEmpty());
  }

  private Verdict ofViews(Predicate<Table> holds) {
    List<Table> views = firstOf(table -> table.kind() == Table.Kind.VIEW);
    return Verdict.ofEach(views.stream().filter(holds).count(), views.size());
  }

  private Verdict quoting() {
    GuardedQuery query = guarded("SELECT :text AS t", Map.of("text", AWKWARD_TEXT));
    return warehouse.run(query, cancellation).values().equals(List.of(List.of(AWKWARD_TEXT)))
        ? Verdict.held("")
        : Verdict.failed("a literal came back changed");
  }

  private Verdict emptyQuery() {
    Table table = firstOf(one -> !one.isView()).stream().findFirst().orElse(null);
    if (table == null) {
      return Verdict.untested("no stored table is served");
    }
    try {
      warehouse.run(all(table, " WHERE 1 = 0"), cancellation);
      return Verdict.held("");
    } catch (Refusal refusal) {
      return Verdict.failed(refusal.code().label());
    }
  }

  /** An empty table would pass with an estimate that is always zero. */
  private Verdict estimate() {
    List<Table> filled =
        firstOf(table -> !table.isView() && !Long.valueOf(0).equals(table.storage().rowCount()));
    List<Table> few = filled.subList(0, Math.min(3, filled.size()));
    long estimated =
        few.stream()
            .flatMap(table -> warehouse.estimate(all(table, "")).stream())
            .filter(found -> found.scans().stream().anyMatch(scan -> scan.bytes() > 0))
            .count();
    return Verdict.ofEach(estimated, few.size());
  }

  private GuardedQuery all(Table table, String condition) {
    return guarded("SELECT * FROM " + snapshots.current().quoted(table) + condition, Map.of());
  }

  private GuardedQuery guarded(String sql, Map<String, ?> parameters) {
    return snapshots.query(sql, parameters, 1).value();
  }

  private boolean hasDetails(Table table) {
    try {
      snapshots.table(snapshots.current().display(table), List.of());
      return true;
    } catch (Refusal | BadArgument e) {
      return false;
    }
  }

  private List<Table> served() {
    return snapshots.current().catalog().tables();
  }

  /** The first views, and as many of the other tables. */
  private List<Table> tried() {
    List<Table> tables = new ArrayList<>(firstOf(table -> table.kind() == Table.Kind.VIEW));
    tables.addAll(firstOf(table -> table.kind() != Table.Kind.VIEW));
    return tables;
  }

  private List<Table> firstOf(Predicate<Table> kind) {
    return served().stream()
        .filter(table -> table.restrictions().withheld() == null)
        .filter(kind)
        .limit(TABLES_TRIED)
        .toList();
  }

  private static Verdict someOf(int count) {
    return count > 0 ? Verdict.held(Integer.toString(count)) : Verdict.failed("");
  }

  /** The sentences name roles and tables, so they are only counted. */
  private static Verdict noneOf(List<String> faults) {
    return faults.isEmpty()
        ? Verdict.held("")
        : Verdict.failed("among the problems that check names: " + faults.size());
  }
}
