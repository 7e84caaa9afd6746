package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Unpivot;

/** Resolves an unpivot. The columns that it does not list are passed on unchanged. */
final class UnpivotResolver {
  private final Resolver resolver;
  private final Dialect dialect;
  private final Unpivot written;
  private final PivotSource source;

  UnpivotResolver(FromResolver around, Unpivot written) {
    this.resolver = around.resolver();
    this.dialect = resolver.dialect;
    this.written = written;
    this.source = PivotSource.of(around, written.source());
  }

  FromResolver.Result resolve(RelationBinder binder) {
    List<Unpivot.Entry> entries = written.entries().stream().flatMap(this::entries).toList();
    int width = written.valueColumns().size();
    if (entries.stream().anyMatch(entry -> entry.values().size() != width)) {
      throw new Refusal(
          Refusal.Code.SYNTAX, "Each entry of this UNPIVOT needs " + width + " columns.");
    }
    List<Expr> listed = entries.stream().flatMap(entry -> entry.values().stream()).toList();
    List<Field> fields = new ArrayList<>(source.unusedBy(listed));
    String prefix = source.freePrefix();
    Identifier label = Identifier.exact(prefix + "_label");
    fields.add(
        new Field(
            stored(written.labelColumn()),
            label.text(),
            resolver.bindings.computedFrom(List.of())));
    List<Identifier> valueColumns = new ArrayList<>();
    for (Identifier name : written.valueColumns()) {
      int at = valueColumns.size();
      valueColumns.add(Identifier.exact(prefix + (at + 1)));
      List<Expr> values = entries.stream().map(entry -> entry.values().get(at)).toList();
      fields.add(
          new Field(
              stored(name), valueColumns.get(at).text(), resolver.bindings.computedFrom(values)));
    }
    From resolved = new Unpivot(source.from(), written.nulls(), valueColumns, label, entries);
    return binder.query(resolved, "", fields, null);
  }

  /** The entry resolved; or one for each column, if it is a star or has {@code COLUMNS(…)}. */
  private Stream<Unpivot.Entry> entries(Unpivot.Entry entry) {
    Expr first = entry.values().isEmpty() ? Expr.Keyword.NULL : entry.values().get(0);
    if (entry.values().size() == 1
        && entry.label() == null
        && (first instanceof Expr.Star || ColumnsExpansion.find(first) != null)) {
      PivotSource.refuseSubquery(first);
      if (first instanceof Expr.Star star && !star.rename().isEmpty()) {
        throw new Refusal(
            Refusal.Code.UNSUPPORTED,
            "RENAME in an UNPIVOT is not supported. Rename in its source.");
      }
      SelectList list = new SelectList(resolver);
      list.add(new Query.Item(first, null), source.scope());
      return list.items().stream().map(item -> labelled(List.of(item.value()), List.of()));
    }
    List<Expr> values = Expr.mapAll(entry.values(), source::expression);
    return Stream.of(
        entry.label() == null
            ? labelled(values, entry.values())
            : new Unpivot.Entry(values, source.constant(entry.label())));
  }

  /**
   * Labels an entry with its columns' names, unless they are printed by just those names, which the
   * warehouse then uses.
   */
  private Unpivot.Entry labelled(List<Expr> values, List<Expr> asWritten) {
    List<Expr.Column> columns =
        values.stream().flatMap(value -> value.all(Expr.Column.class).stream()).toList();
    if (columns.size() != values.size()) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "Each value of an UNPIVOT reads one column. Compute it in the source, or give it a label.");
    }
    List<String> names = new ArrayList<>();
    for (Expr.Column column : columns) {
      Field field = resolver.bindings.field(column);
      if (field.namedAfter() != null && !resolver.tables.forView()) {
        // The label is a value that a query may compare, and only the warehouse knows its own.
        throw new Refusal(
            Refusal.Code.UNSUPPORTED,
            "UNPIVOT labels a value with its column's name. Give %s an alias."
                .formatted(field.name()));
      }
      Expr written = names.size() < asWritten.size() ? asWritten.get(names.size()) : column;
      names.add(
          dialect.has(Trait.LABELS_AS_WRITTEN) && written instanceof Expr.Name name
              ? name.last().text()
              : field.name());
    }
    boolean asPrinted = names.equals(columns.stream().map(Expr.Column::name).toList());
    return new Unpivot.Entry(values, asPrinted ? null : new Expr.Text(String.join("_", names)));
  }

  private String stored(Identifier name) {
    return dialect.caseRule().stored(name);
  }
}
