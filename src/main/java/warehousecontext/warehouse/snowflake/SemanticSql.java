package warehousecontext.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.Expr;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.snowflake.SemanticView.Kind;
import warehousecontext.warehouse.snowflake.SemanticView.Part;

/**
 * Writes a SELECT that makes each column of a semantic view from its tables' own columns, for
 * lineage and PII to be traced through. It is never run.
 *
 * <p>{@code SELECT sum(("ORDERS"."PRICE" * "ORDERS"."N")) FROM … AS "ORDERS"}
 */
final class SemanticSql {
  /** A name that is no function's, type's or step of a path; or text to pass over. */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "%1$s|[:.]%2$s|(?<![\\w$])(%2$s)(?:\\s*+\\.\\s*+(%2$s))?+(?!\\s*\\()"
              .formatted(Sql.NO_CODE, Sql.NAME));

  /** What only semantic views have in their SQL. It sets a grain, and shows no value. */
  private static final Pattern GRAIN =
      Pattern.compile(
          "(?i)(?<=\\sBY)\\s+EXCLUDING\\b|\\b(?:FIXED|INCLUDE|EXCLUDE)\\s+DIMENSIONS\\s*\\([^)]*\\)");

  /** Past so many, a reference stays as it is, and the view counts as SQL that cannot be traced. */
  private static final int MOST_EXPANSIONS = 10_000;

  private final SemanticView view;
  private final List<Part> members;
  private final Map<String, TableName> bases = new HashMap<>();
  private final Map<TableName, Table> known;
  private final Map<TableName, Set<String>> used;
  private final Deque<Part> expanding = new ArrayDeque<>();
  private int expansions;

  private SemanticSql(
      SemanticView view, Map<TableName, Table> known, Map<TableName, Set<String>> used) {
    this.view = view;
    this.members = view.members();
    this.known = known;
    this.used = used;
    for (Part table : view.parts(Kind.TABLES)) {
      view.base(table).ifPresent(base -> bases.put(table.name(), base));
    }
  }

  /**
   * Gives each semantic view its SQL. A role may query one without seeing its tables. Such a table
   * is added with the columns that are used of it, so that their names and flags still mask.
   */
  static void defineAll(ReadingDraft draft, List<Table> tables) {
    Map<TableName, Table> known = new HashMap<>();
    tables.forEach(table -> known.put(table.name(), table));
    Map<TableName, Set<String>> used = new LinkedHashMap<>();
    for (SemanticView view : draft.semanticViews) {
      draft.builder.table(view.name()).viewSql(new SemanticSql(view, known, used).select());
    }
    used.keySet().removeAll(known.keySet());
    used.forEach(
        (name, columns) -> {
          TableBuilder unseen = draft.builder.table(name).granted(false);
          columns.forEach(column -> unseen.column(column, ""));
        });
  }

  private String select() {
    bases.values().forEach(base -> used.putIfAbsent(base, new TreeSet<>()));
    String items = members.stream().map(this::expanded).collect(joining(", "));
    String joins =
        view.parts(Kind.RELATIONSHIPS).stream().flatMap(this::equalities).collect(joining(" AND "));
    return "SELECT " + items + " FROM " + view.from() + (joins.isEmpty() ? "" : " WHERE " + joins);
  }

  /** An ASOF or range join describes its other key in an object, and is left out. */
  private Stream<String> equalities(Part relationship) {
    JsonNode keys = relationship.row().path("FOREIGN_KEYS");
    JsonNode targets = relationship.row().path("REF_KEYS");
    return IntStream.range(0, keys.size())
        .filter(i -> targets.path(i).isTextual() && !targets.path(i).asText().startsWith("{"))
        .mapToObj(
            i ->
                reference(relationship.table(), keys.path(i).asText())
                    + " = "
                    + reference(relationship.text("REF_TABLE_NAME"), targets.path(i).asText()));
  }

  private String expanded(Part member) {
    String sql = GRAIN.matcher(member.text("EXPRESSION")).replaceAll("");
    Predicate<String> isName = namesIn(sql);
    expanding.push(member);
    String whole =
        REFERENCE
            .matcher(sql)
            .replaceAll(found -> Matcher.quoteReplacement(replacement(found, member, isName)));
    expanding.pop();
    return "(" + whole + "\n)";
  }

  private String replacement(MatchResult found, Part owner, Predicate<String> isName) {
    if (found.group(1) == null) {
      return found.group();
    }
    String first = Sql.stored(found.group(1));
    if (found.group(2) != null) {
      return reference(first, Sql.stored(found.group(2)));
    }
    if (!isName.test(first)) {
      return found.group();
    }
    // What belongs to no table may name any member that has no namesake.
    List<String> tables =
        members.stream().filter(m -> m.name().equals(first)).map(Part::table).toList();
    boolean elsewhere = owner.table().isEmpty() && tables.size() == 1;
    return reference(elsewhere ? tables.get(0) : owner.table(), first);
  }

  /**
   * A name is a member's, but within that member's own definition it is a column's. Where both
   * could be meant, the SQL reads both.
   */
  private String reference(String table, String name) {
    Optional<Part> member =
        members.stream()
            .filter(m -> m.table().equals(table) && m.name().equals(name) && !expanding.contains(m))
            .findFirst();
    String column = table.isEmpty() ? Sql.name(name) : Sql.name(table, name);
    TableName base = bases.get(table);
    if (member.isEmpty() || ++expansions > MOST_EXPANSIONS) {
      Optional.ofNullable(used.get(base)).ifPresent(columns -> columns.add(name));
      return column;
    }
    String sql = expanded(member.get());
    boolean both =
        Optional.ofNullable(known.get(base)).flatMap(stored -> stored.column(name)).isPresent();
    return both && !sql.equals("(" + column + "\n)")
        ? "coalesce(" + sql + ", " + column + ")"
        : sql;
  }

  /** Tells a name from a keyword or a date part. In SQL that cannot be parsed, each word is one. */
  private static Predicate<String> namesIn(String sql) {
    List<Expr.Name> names;
    try {
      names =
          new Parser(Sql.dialect())
              .parseStored("SELECT " + sql, function -> false)
              .all(Expr.Name.class);
    } catch (Refusal unparsed) {
      return word -> true;
    }
    return names.stream().map(name -> Sql.stored(name.path().get(0).toString())).toList()::contains;
  }
}
