package warehousecontext.catalog;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.TableName;

/**
 * The layer that holds a role with its own sign-in to its own rows. It withholds each table or view
 * that reads past the account's row policies, since {@code GRANT SELECT ON ALL TABLES} grants those
 * too.
 *
 * @param unfiltered the names of those that the role is meant to read all the same
 */
public record OwnRows(List<String> unfiltered) implements Layer {
  /** Follows the table's name. */
  private static final String WITHHELD =
      " is withheld: it can show rows that a row policy keeps from this role. Query the tables that it"
          + " is built from; table_lineage names them.";

  private static final String PROBLEM =
      "%s can show rows that a row policy keeps from the role, so it is withheld. %s, or list it"
          + " under the role's 'unfiltered' in the access file.";

  @Override
  public void applyTo(Draft draft) {
    Set<TableName> meant = new HashSet<>();
    for (String name : unfiltered) {
      draft
          .find(Identifier.parse(name))
          .ifPresentOrElse(
              meant::add,
              () ->
                  report(
                      draft, "'unfiltered' names the table '" + name + "', which does not exist"));
    }
    for (Table table : List.copyOf(draft.tables())) {
      if (table.restrictions().bypassesRowSecurity()
          && draft.isVisible(table)
          && !meant.contains(table.name())) {
        String name = draft.displayName(table.name());

        draft.change(
            table.name(),
            own -> own.withheld(Withholding.FOREIGN_ROWS, name + WITHHELD).rowCount(null));
        String remedy =
            table.kind() == Table.Kind.VIEW
                ? "Set security_invoker on it and the views beneath it, revoke it"
                : "Revoke it";
        report(draft, PROBLEM.formatted(name, remedy));
      }
    }
  }

  private static void report(Draft draft, String problem) {
    draft.unmatched(problem);
    draft.unmatchedByRole.add(problem);
  }
}
