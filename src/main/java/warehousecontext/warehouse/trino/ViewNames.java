package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/**
 * The tables that a view's SQL names, each as the one to three parts that are written.
 *
 * <p>Trino completes them from the session that created the view, and does not say which that was:
 * after {@code USE raw.crm}, the {@code people} in a view of {@code hive.marts} is raw.crm's.
 */
record ViewNames(String ownCatalog, List<List<String>> paths) {
  /** Nothing if the SQL is beyond the parser. */
  static Optional<ViewNames> of(String ownCatalog, String sql) {
    Collector names = new Collector();
    try {
      names.query(new Parser(Sql.DIALECT).parseStored(sql, function -> false));
    } catch (Refusal | StackOverflowError e) {
      return Optional.empty();
    }
    return Optional.of(new ViewNames(ownCatalog, names.paths));
  }

  boolean areFull() {
    return paths.stream().allMatch(path -> path.size() == 3);
  }

  /** The tables that they mean in a session on this schema. */
  Set<TableName> from(SchemaName session) {
    return paths.stream()
        .map(path -> from(session, path))
        .collect(toCollection(LinkedHashSet::new));
  }

  private TableName from(SchemaName session, List<String> path) {
    String catalog = path.size() == 3 ? path.get(0) : session.databaseOr(ownCatalog);
    String schema = path.size() > 1 ? path.get(path.size() - 2) : session.name();
    return stored(SchemaName.of(ownCatalog, catalog, schema), path.get(path.size() - 1));
  }

  /** The session in which they mean just these tables, unless several would read them otherwise. */
  Optional<SchemaName> sessionThatReads(Set<TableName> tables) {
    List<SchemaName> sessions =
        tables.stream().map(TableName::in).distinct().filter(s -> from(s).equals(tables)).toList();
    boolean schemaMatters = paths.stream().anyMatch(path -> path.size() == 1);
    long readings =
        sessions.stream().map(s -> schemaMatters ? s : s.databaseOr(ownCatalog)).distinct().count();
    return readings == 1 ? Optional.of(sessions.get(0)) : Optional.empty();
  }

  /** {@code "orders$files"} shows the least and greatest values of orders, so it counts as that. */
  static TableName stored(SchemaName schema, String table) {
    return schema.table(table.replaceFirst("(?<=.)\\$[a-z_]+$", ""));
  }

  /** Finds each name in FROM that no CTE in scope has. */
  private static final class Collector extends Rewriter {
    private final List<List<String>> paths = new ArrayList<>();
    private Set<String> ctes = Set.of();

    @Override
    public Query query(Query query) {
      Set<String> outer = ctes;
      ctes = new HashSet<>(outer);
      for (Query.Cte cte : query.with()) {
        if (cte.recursive()) {
          ctes.add(lower(cte.name()));
        }
        query(cte.query());
        ctes.add(lower(cte.name()));
      }
      super.query(query.withCtes(List.of()));
      ctes = outer;
      return query;
    }

    @Override
    public From from(From from) {
      if (from instanceof From.Named named) {
        List<String> path = named.path().stream().map(Collector::lower).toList();
        if (path.size() > 1 || !ctes.contains(path.get(0))) {
          paths.add(path);
        }
      }
      return super.from(from);
    }

    private static String lower(Identifier name) {
      return name.text().toLowerCase(Locale.ROOT);
    }
  }
}
