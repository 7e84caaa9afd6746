package warehousecontext.guard.resolve;

import static warehousecontext.sql.Identifier.dotted;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.AliasRule;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/** Decides what a dotted name means: a column, a field of one, an alias or a lambda's variable. */
final class NameResolver {
  private static final Pattern NESTED_TYPE =
      Pattern.compile("(?is)(struct|row\\(|map|union|json).*");
  private static final Pattern ROW_ID = Pattern.compile("(?i)oid|rowid|_rowid_");
  private static final int LONGEST_QUALIFIER = 3;

  private final Resolver resolver;
  private final Dialect dialect;

  NameResolver(Resolver resolver) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
  }

  Expr resolve(Expr.Name name, Scope scope, boolean inAggregate) {
    List<Identifier> path = name.path();
    Expr found = isReserved(path) ? bareFunction(path).orElse(null) : null;
    if (found == null) {
      found = search(path, scope, inAggregate, false);
    }
    // Only if no table at any level fits is x in x.y taken for a struct of unknown type.
    if (found == null && path.size() > 1) {
      found = search(path, scope, inAggregate, true);
    }
    if (found != null) {
      return found;
    }
    if (isTextInView(path, scope)) {
      return new Expr.Text(name.last().text());
    }
    return bareFunction(path).orElseThrow(() -> unknown(path, scope));
  }

  /**
   * Whether SQLite is sure to read a view's unknown name as a string. Only of a stored table are
   * all the names known: a subquery makes some up, and a table function hides some.
   */
  private boolean isTextInView(List<Identifier> path, Scope start) {
    boolean text =
        dialect.has(Trait.NAMES_OR_STRINGS)
            && resolver.tables.forView()
            && path.size() == 1
            && path.get(0).quoted()
            && !ROW_ID.matcher(path.get(0).text()).matches();
    for (Scope scope = start; text && scope != null; scope = scope.parent()) {
      text =
          scope.row().parts().stream()
              .map(part -> part.relation().table())
              .allMatch(table -> table != null && !table.isView());
    }
    return text;
  }

  Expr resolveOr(Expr otherwise, Expr.Name name, Scope scope, boolean inAggregate) {
    Expr found = search(name.path(), scope, inAggregate, false);
    if (found != null) {
      return found;
    }
    // The agent's text is printed as a string, but a view's may mean a column that we cannot see.
    boolean text =
        resolver.tables.forView()
            ? isTextInView(name.path(), scope)
            : !ROW_ID.matcher(name.last().text()).matches();
    if (!text) {
      throw unknown(name.path(), scope);
    }
    return otherwise;
  }

  private @Nullable Expr search(
      List<Identifier> path, Scope start, boolean inAggregate, boolean anyStruct) {
    boolean within = false;
    for (Scope scope = start; scope != null; scope = scope.parent(), within = true) {
      Expr found = qualified(path, scope.row());
      if (found == null && (path.size() == 1 || dialect.has(Trait.STRUCT_FIELDS))) {
        Expr first = unqualified(path.get(0), scope, inAggregate, within);
        boolean fits = first != null && (path.size() == 1 || anyStruct || isNested(first));
        found = first != null && fits ? withFields(first, path, 1) : null;
      }

      if (found != null) {
        if (within) {
          resolver.bindings.addOuterUse(found);
        }
        return found;
      }
      List<Row.Part> rows = path.size() == 1 ? scope.row().partsNamed(path) : List.of();
      if (!rows.isEmpty()) {
        if (rows.get(0).relation().fields().stream()
            .allMatch(f -> SpreadColumns.isUnnamed(f.name()))) {
          throw unknown(path, scope);
        }
        throw new Refusal(
            Code.UNSUPPORTED,
            "%s is a whole row, not a value. Name its columns, as in count(%<s.id), or select %<s.* on its own; if an alias is meant, rename it.%s"
                .formatted(dotted(path), asJson(dotted(path))));
      }
    }
    return null;
  }

  private String asJson(String row) {
    return dialect.function("json_build_object", SqlFunction.Kind.SCALAR).isEmpty()
        ? ""
        : " For JSON, write json_build_object('id', %s.id).".formatted(row);
  }

  private @Nullable Expr qualified(List<Identifier> path, Row row) {
    for (int length = Math.min(LONGEST_QUALIFIER, path.size() - 1); length > 0; length--) {
      List<Row.Entry> found = new ArrayList<>();
      for (Row.Part part : row.partsNamed(path.subList(0, length))) {
        found.addAll(part.columns().find(path.get(length)));
      }
      if (!found.isEmpty() && (length + 1 == path.size() || dialect.has(Trait.STRUCT_FIELDS))) {
        return withFields(only(found, path), path, length + 1);
      }
    }
    return null;
  }

  private @Nullable Expr unqualified(
      Identifier name, Scope scope, boolean inAggregate, boolean within) {
    Scope.Local local = scope.local();
    List<Row.Entry> columns = scope.row().find(name);
    List<Scope.Alias> aliases = local.aliases().get(dialect.caseRule().key(name));
    if (aliases == null || local.rule() == AliasRule.NEVER) {
      return columns.isEmpty() ? null : only(columns, List.of(name));
    }
    if (columns.isEmpty() && scope.meansRow(name, dialect)) {
      return null;
    }
    Scope.Alias alias = aliases.get(0);
    if (!columns.isEmpty()) {
      Expr column = columns.get(0).value();
      boolean columnWins =
          inAggregate
              || local.rule() == AliasRule.COLUMN_FIRST
              || (local.rule() == AliasRule.ALIAS_FIRST && local.groupKeys().contains(column));
      if (columnWins) {
        return only(columns, List.of(name));
      }
      if (local.rule() == AliasRule.UNCERTAIN
          && columns.stream().noneMatch(entry -> entry.value().equals(alias.value()))) {
        throw new Refusal(
            Code.AMBIGUOUS,
            name + " is both a column and an alias here. Qualify the column, or rename the alias.");
      }
    }
    resolver.budget.spendTerms(aliases.size() - 1);
    if (aliases.stream().anyMatch(other -> !other.value().equals(alias.value()))) {
      throw new Refusal(Code.AMBIGUOUS, "Two items have the alias " + name + ". Rename one.");
    }
    return copy(alias, name, within);
  }

  /** An alias is replaced by its expression, which is right only if that gives the same value. */
  private Expr copy(Scope.Alias alias, Identifier name, boolean within) {
    resolver.budget.spendCopy(alias.value());
    resolver.budget.spendTerms(alias.subqueryTerms());
    if (alias.value().isVolatile() || (within && alias.value().anyCall(Call::spansRows))) {
      throw new Refusal(
          Code.UNSUPPORTED,
          "The alias " + name + " cannot be reused here. Compute it in a CTE, and use it outside.");
    }
    return alias.value().asOperand();
  }

  private boolean isNested(Expr value) {
    return value instanceof Expr.Variable
        || (value instanceof Expr.Column
            && resolver.bindings.copyOf(value).stream()
                .anyMatch(origin -> NESTED_TYPE.matcher(origin.type()).matches()));
  }

  /** In parentheses, so that the warehouse cannot read the dots as a schema and a table. */
  private static Expr withFields(Expr value, List<Identifier> path, int from) {
    if (from == path.size()) {
      return value;
    }
    Limit.NESTING.check(path.size());
    List<Expr> parts = new ArrayList<>(List.of(Expr.Enclosed.parens(value)));
    path.subList(from, path.size()).forEach(field -> parts.add(new Expr.Member(".", field)));
    return new Expr.Chain(parts);
  }

  private Expr only(List<Row.Entry> found, List<Identifier> path) {
    if (found.size() > 1) {
      List<String> choices = found.stream().limit(4).map(this::qualifiedName).distinct().toList();
      String advice =
          choices.size() > 1
              ? "Write " + String.join(" or ", choices) + "."
              : "Give the tables or columns different aliases.";
      throw new Refusal(Code.AMBIGUOUS, "The column " + dotted(path) + " is ambiguous. " + advice);
    }
    Expr value = found.get(0).value();
    resolver.budget.spendCopy(value);
    return value;
  }

  private String qualifiedName(Row.Entry entry) {
    String owner =
        entry.value() instanceof Expr.Column column
            ? resolver.bindings.relation(column.relation()).name()
            : "";
    return (owner.isEmpty() ? "" : dialect.identifier(owner) + ".")
        + dialect.identifier(entry.name());
  }

  /** No column can take the place of a function whose name is reserved. */
  private boolean isReserved(List<Identifier> path) {
    return path.size() == 1
        && dialect
            .words(Dialect.Words.RESERVED)
            .contains(path.get(0).text().toUpperCase(Locale.ROOT));
  }

  private Optional<Expr> bareFunction(List<Identifier> path) {
    Identifier name = path.get(0);
    return path.size() > 1 || name.quoted()
        ? Optional.empty()
        : dialect
            .function(name.text().toLowerCase(Locale.ROOT), SqlFunction.Kind.BARE)
            .map(resolver.calls::bare);
  }

  /** Whether the row has a column of this name that none of its relations has. */
  private static boolean isMerged(Identifier name, Row row) {
    return !row.find(name).isEmpty()
        && row.parts().stream().allMatch(part -> part.columns().find(name).isEmpty());
  }

  private Refusal unknown(List<Identifier> path, Scope start) {
    List<Identifier> qualifier = path.subList(0, path.size() - 1);
    List<String> columns = new ArrayList<>();
    List<String> relations = new ArrayList<>();
    Identifier last = path.get(path.size() - 1);
    boolean qualifierKnown = qualifier.isEmpty();
    boolean metric = false;
    for (Scope scope = start; scope != null; scope = scope.parent()) {
      List<Row.Part> parts =
          qualifier.isEmpty() ? scope.row().parts() : scope.row().partsNamed(qualifier);
      qualifierKnown |= !parts.isEmpty();
      metric |= parts.stream().anyMatch(part -> resolver.measures.metric(part, last).isPresent());
      parts.forEach(part -> part.columns().entries().forEach(entry -> columns.add(entry.name())));
      scope.row().parts().forEach(part -> relations.add(part.relation().name()));
    }
    if (!qualifierKnown) {
      relations.removeIf(String::isEmpty);
      return new Refusal(
          Code.UNKNOWN_TABLE,
          "There is no table or alias %s in this FROM, which has %s."
              .formatted(dotted(qualifier), relations.stream().limit(10).toList()));
    }
    String advice =
        Spelling.nearest(last.text(), columns)
            .map(nearest -> "Did you mean " + dialect.identifier(nearest) + "?")
            .orElse("Call describe_table to see the columns.");
    if (metric) {
      advice = "It is a metric: write MEASURE(" + dotted(path) + ").";
    } else if (qualifier.isEmpty()
        && start.local().aliases().containsKey(dialect.caseRule().key(last))) {
      advice =
          "It is an alias, which cannot be used here. Repeat its expression, or select it in a CTE"
              + " and use it outside.";
    } else if (dialect.has(Trait.USING_TAKES_COLUMNS) && isMerged(last, start.row())) {
      advice = "USING has merged it: write " + last + " alone.";
    } else if (columns.stream().anyMatch(SpreadColumns::isUnnamed)) {
      advice = "Name the columns of UNNEST or VALUES in its alias: AS t(%s).".formatted(last);
    } else if (last.quoted() && qualifier.isEmpty()) {
      advice = "A string takes single quotes. " + advice;
    }
    return new Refusal(Code.UNKNOWN_COLUMN, "There is no column " + dotted(path) + ". " + advice);
  }
}
