package warehousecontext.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.sql.Additions;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.process.Session;

/**
 * The enums and aliases of the file. A column keeps no name for its type, so it counts as having an
 * enum if it has the same labels.
 */
final class NamedTypes {
  private final Map<String, Set<Additions.User>> usersOfEnum = new HashMap<>();

  void column(TableName table, String column, String type) {
    if (type.contains("ENUM(")) {
      for (String labels : Type.parse(type).enums()) {
        usersOfEnum
            .computeIfAbsent(labels, unused -> new HashSet<>())
            .add(new Additions.User(table, column));
      }
    }
  }

  /** Asked once every column has been added. */
  Additions read(Session session, String database, String defaultSchema) throws SQLException {
    List<TableName> names =
        session
            .ask(
                "SELECT schema_name, type_name FROM duckdb_types() WHERE NOT internal"
                    + " AND database_name = %s ORDER BY 1, 2".formatted(Sql.string(database)))
            .stream()
            .map(row -> new TableName(row.text(0), row.text(1)))
            .toList();
    if (names.isEmpty()) {
      return Additions.NONE;
    }
    String spell =
        names.stream()
            .map(name -> "typeof(NULL::" + Sql.name(database, name) + ")")
            .collect(joining(", "));
    List<String> spelled = session.ask("SELECT [" + spell + "]").get(0).texts(0);
    List<Additions.Type> types = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      TableName name = names.get(i);
      boolean bare =
          name.schema().equals(defaultSchema)
              || names.stream().filter(other -> other.name().equalsIgnoreCase(name.name())).count()
                  == 1;
      List<Set<Additions.User>> users =
          Type.parse(spelled.get(i)).enums().stream()
              .map(labels -> usersOfEnum.getOrDefault(labels, Set.of()))
              .toList();
      types.add(
          new Additions.Type(
              name.schema(), name.name(), Sql.name(database, name), bare, false, users));
    }
    return Additions.ofTypes(types);
  }
}
