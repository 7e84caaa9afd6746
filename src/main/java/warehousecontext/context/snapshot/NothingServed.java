package warehousecontext.context.snapshot;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.SchemaName;
import warehousecontext.warehouse.Warehouse;

/** What is said when the served schemas hold no table, as many a default schema does not. */
public final class NothingServed {
  /** An agent is not told of schemas that the operator has not chosen. */
  public static final String NOTE =
      "No table is served. Tell the user to run the server's check subcommand, which says why, and"
          + " to choose the schemas with --schema.";

  private static final int MOST_NAMES = 30;

  private NothingServed() {}

  /** For the operator, where to find the tables. It costs a statement only if none is served. */
  public static Optional<String> advice(Warehouse warehouse, Metadata metadata) {
    List<SchemaName> served = metadata.schemas();
    if (metadata.schemasWithTables().stream().anyMatch(served::contains)) {
      return Optional.empty();
    }
    return Optional.of(
        "Nothing is served: there is no table that can be read in %s. %s"
            .formatted(names(served), elsewhere(warehouse, served)));
  }

  private static String elsewhere(Warehouse warehouse, List<SchemaName> served) {
    List<SchemaName> others;
    try {
      others = warehouse.schemasWithTables().stream().filter(s -> !served.contains(s)).toList();
    } catch (Refusal refusal) {
      return "Choose other schemas with --schema. " + refusal.getMessage();
    }
    return others.isEmpty()
        ? "Nor is there one in another schema. Check the database, --schema and the role's grants."
        : "There are tables in %s. Serve each with --schema NAME, or all with --schema '%s'."
            .formatted(
                names(others), others.stream().allMatch(s -> s.database() == null) ? "*" : "*.*");
  }

  private static String names(List<SchemaName> schemas) {
    int more = schemas.size() - MOST_NAMES;
    return schemas.stream()
        .map(SchemaName::toString)
        .sorted()
        .limit(MOST_NAMES)
        .collect(joining(", ", "", more > 0 ? " and " + more + " more" : ""));
  }
}
