package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import warehousecontext.guard.Limit;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Generated.Form;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sample;
import warehousecontext.sql.SqlFunction;

/** Reads one source of a FROM clause, with its alias. */
final class TableParser {
  private final Grammar grammar;
  private final Dialect dialect;
  private int tables;

  TableParser(Grammar grammar) {
    this.grammar = grammar;
    this.dialect = grammar.dialect;
  }

  From table(Tokens in) {
    Identifier prefix = grammar.clauses.prefixAlias(in);
    From table = source(in);
    if (table instanceof From.Generated call && call.call().has(SqlFunction.Flag.DECLARED)) {
      return declared(call, in);
    }
    table = sampled(in, prefix == null ? table : aliased(table, prefix, List.of()));
    while (grammar.pivots.atClause(in)) {
      Limit.SOURCES.check(++tables);
      table = named(in, grammar.pivots.clause(table, in));
    }
    return table;
  }

  /** A source with the alias and the sample that come next, in either order. */
  private From sampled(Tokens in, From source) {
    Sample before = sample(in);
    From named = named(in, source);
    Sample sample = before.isNone() ? sample(in) : before;
    return sample.isNone() ? named : new From.Sampled(named, sample);
  }

  private Sample sample(Tokens in) {
    return SampleParser.atTableSample(in, dialect)
        ? SampleParser.read(in.next().key(), in)
        : Sample.NONE;
  }

  private From named(Tokens in, From source) {
    Identifier alias =
        grammar.pivots.atClause(in) || SampleParser.atTableSample(in, dialect)
            ? null
            : grammar.clauses.alias(in);
    return alias == null
        ? source
        : aliased(source, alias, in.peek().is(Kind.PARENS) ? in.names() : List.of());
  }

  /** A table function with the {@code AS r(kg int)} that comes next. */
  private From declared(From.Generated bare, Tokens in) {
    in.take("AS");
    Identifier alias = in.peek(1).is(Kind.PARENS) && in.peek().isName() ? in.name() : null;
    if (in.peek().inside().isEmpty()) {
      throw in.error("Declare the columns and their types: AS r(a int, b text).");
    }
    List<From.Generated.Declared> columns =
        in.parens()
            .each(
                column ->
                    new From.Generated.Declared(
                        dialect.caseRule().stored(column.name()), grammar.types.read(column)));
    From call = new From.Generated(bare.form(), bare.call(), bare.ordinality(), columns);
    return alias == null ? call : aliased(call, alias, List.of());
  }

  /** What follows {@code LATERAL VIEW}: {@code f(x) t AS a, b}. */
  From lateralView(Tokens in) {
    From call =
        grammar.calls.tableCall(in, in.take("OUTER") ? Form.LATERAL_VIEW_OUTER : Form.LATERAL_VIEW);
    Identifier alias = in.peek().is("AS") ? Identifier.bare("exploded") : in.name();
    return aliased(call, alias, in.take("AS") ? in.list(Tokens::name) : List.of());
  }

  /** What follows {@code VALUES}. */
  From.Values values(Tokens in) {
    List<List<Expr>> rows = new ArrayList<>();
    do {
      rows.add(grammar.operands.row(in));
    } while (in.peek(1).is(Kind.PARENS) && in.take(","));
    return new From.Values(rows);
  }

  private static From aliased(From source, Identifier alias, List<Identifier> columns) {
    if (source instanceof From.Join
        || source instanceof From.Aliased
        || source instanceof From.Sampled) {
      throw Unsupported.of("An alias on a join", "Make it a subquery: (SELECT … FROM …) AS t.");
    }
    return new From.Aliased(source, alias, columns);
  }

  private From source(Tokens in) {
    // This also bounds how deep a walk of the tree can go.
    Limit.SOURCES.check(++tables);
    boolean lateral = in.take("LATERAL");
    Token first = in.peek();
    boolean called = in.peek(1).is(Kind.PARENS);
    if ((first.is("ROWS") && in.peek(1).is("FROM"))
        || ((first.is("ONLY") || first.is("NEAREST")) && called)) {
      RefusedConstructs.refuseAt(in);
    }
    if (called && dialect.supports("TABLE") && in.take("TABLE")) {
      return in.parens().whole(call -> grammar.calls.tableCall(call, Form.TABLE));
    }
    if (called && in.take("METRICS")) {
      if (!in.next().inside().isEmpty()) {
        throw Unsupported.of("An argument of metrics()", "Select MEASURE(name) FROM metrics().");
      }
      return From.Named.METRICS;
    }
    if (called && first.isName() && !first.is("VALUES")) {
      return grammar.calls.tableCall(in, lateral ? Form.LATERAL : Form.PLAIN);
    }
    if (lateral) {
      if (!dialect.supports("LATERAL")) {
        throw Unsupported.of(
            "A LATERAL subquery", "Use a scalar subquery, or join a grouped or ranked one.");
      }
      return new From.Derived(grammar.query(in.parens()), true);
    }
    if (called && in.take("VALUES")) {
      return values(in);
    }
    if (first.is(Kind.PARENS)) {
      return first.isQuery() ? subquery(in.parens()) : joins(in.parens());
    }
    if (first.is(Kind.STRING)) {
      throw Unsupported.of("Reading a file", "Name a table; list_tables shows them.");
    }
    if (!first.isName() || grammar.isReserved(first)) {
      throw in.unexpected();
    }
    Tokens afterName = in.over(in.rest());
    afterName.path();
    return afterName.peek().is(Kind.PARENS)
        ? grammar.calls.tableCall(in, Form.PLAIN)
        : new From.Named(in.path());
  }

  private From subquery(Tokens inside) {
    boolean values = inside.peek().is("VALUES");
    Query query = grammar.query(inside);
    return values && query.isBareSelect()
        ? Objects.requireNonNull(query.selects().get(0).from())
        : new From.Derived(query);
  }

  /** Joins in parentheses, which are read as the FROM of a query that has no other clause. */
  private From joins(Tokens inside) {
    Query query = grammar.query(inside.after("SELECT", "*", "FROM"));
    From from = query.selects().get(0).from();
    if (from == null || !query.equals(Query.of(Query.Select.allFrom(from)))) {
      throw inside.error("Only joins, or a whole query, can stand in these parentheses.");
    }
    return from;
  }
}
