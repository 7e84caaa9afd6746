package warehousecontext.guard.resolve;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;

/** One use, in some FROM, of a table, a CTE, a subquery, VALUES or a table function. */
public final class Relation {
  private final int id;
  private final String name;
  private final List<Field> fields;
  private final Map<String, Field> byPrinted = new HashMap<>();
  private final From source;
  private final @Nullable Table table;
  private final @Nullable Query definition;

  Relation(
      int id,
      String name,
      List<Field> fields,
      From source,
      @Nullable Table table,
      @Nullable Query definition) {
    this.id = id;
    this.name = name;
    this.fields = List.copyOf(fields);
    this.source = source;
    this.table = table;
    this.definition = definition;
    fields.forEach(field -> byPrinted.put(field.printed(), field));
  }

  Relation with(From otherSource, @Nullable Query otherDefinition) {
    return new Relation(id, name, fields, otherSource, table, otherDefinition);
  }

  public int id() {
    return id;
  }

  /** Its alias, or else its own name; empty for a subquery without an alias. */
  public String name() {
    return name;
  }

  public List<Field> fields() {
    return fields;
  }

  Field field(String printed) {
    return Objects.requireNonNull(byPrinted.get(printed));
  }

  /** The node of the tree that reads one of its fields. */
  public Expr.Column column(Field field) {
    return new Expr.Column(id, field.printed());
  }

  public From source() {
    return source;
  }

  /** The stored table, if it is one. */
  public @Nullable Table table() {
    return table;
  }

  /** The query behind a CTE or subquery. */
  public @Nullable Query definition() {
    return definition;
  }
}
