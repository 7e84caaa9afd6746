package warehousecontext.context.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Beneath;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Warning;

/**
 * The warnings that one table of a query brings, by itself or by what lies beneath it. They name no
 * hidden or unserved table.
 */
public record TableWarnings(Snapshot snapshot, Table table) {

  /** {@code deprecated} and {@code row_security}, which the catalog alone decides. */
  public List<Warning> known() {
    List<Table> read = Beneath.read(snapshot, table);
    List<Warning> warnings = new ArrayList<>();
    deprecated(read).ifPresent(warnings::add);
    rowSecurity(read).ifPresent(warnings::add);
    return warnings;
  }

  /** For anything that is worked out from the table's rows. */
  public Optional<Warning> rowSecurity() {
    return rowSecurity(Beneath.read(snapshot, table));
  }

  private Optional<Warning> rowSecurity(List<Table> read) {
    if (table.restrictions().rowSecurity() == RowSecurity.NONE
        && read.stream()
            .noneMatch(one -> one.restrictions().rowSecurity() == RowSecurity.THROUGH_VIEWS)) {
      return Optional.empty();
    }
    return Optional.of(
        new Warning(
            "row_security",
            "A row policy of the warehouse decides which rows of %s this role sees, so a total may cover only some. Say so in your answer."
                .formatted(name())));
  }

  private Optional<Warning> deprecated(List<Table> read) {
    if (table.meaning().status() == Status.DEPRECATED || table.meaning().status() == Status.RAW) {
      String state =
          table.meaning().status() == Status.RAW ? " holds raw data." : " is deprecated.";
      return Optional.of(new Warning("deprecated", name() + state + successor(table)));
    }
    // Views are meant to read raw data, and a successor may be a view of what it replaces.
    List<String> names = read.stream().map(snapshot::display).toList();
    return read.stream()
        .filter(
            one ->
                one.meaning().status() == Status.DEPRECATED
                    && !names.contains(one.meaning().useInstead()))
        .findFirst()
        .map(
            old ->
                snapshot.catalog().isVisible(old)
                    ? " reads " + snapshot.display(old) + ", which is deprecated." + successor(old)
                    : " reads a deprecated table." + successor(old))
        .map(fact -> new Warning("deprecated", name() + fact));
  }

  private static String successor(Table old) {
    return old.meaning().useInstead() == null
        ? " Look for a certified table with list_tables."
        : " Use " + Text.fit(old.meaning().useInstead(), Text.FIELD_BYTES) + " instead.";
  }

  private String name() {
    return snapshot.display(table);
  }
}
