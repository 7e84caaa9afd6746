package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Vocabulary;
import warehousecontext.sql.Window;

/** Reads what follows a query's keywords, other than the tables of FROM. */
record ClauseParser(Grammar grammar) {
  private static final Vocabulary HINTS = Vocabulary.of("MATERIALIZED", "NOT MATERIALIZED");

  /** All that follows SELECT, up to the next clause. */
  record SelectList(
      boolean distinct, List<Expr> distinctOn, @Nullable Expr top, List<Query.Item> items) {}

  Query.Cte cte(Tokens in, boolean recursive) {
    if (in.peek(1).isName() && !in.peek(1).is("AS")) {
      Unsupported.refuseDeclarationAt(in);
    }
    Identifier name = in.name();
    List<Identifier> columns = in.peek().is(Kind.PARENS) ? in.names() : List.of();
    RefusedConstructs.refuseAt(in);
    in.expect("AS");
    String hint = Objects.toString(in.take(HINTS), "");
    return new Query.Cte(name, columns, recursive, hint, grammar.query(in.parens()));
  }

  SelectList selectList(Tokens in) {
    boolean distinct = in.take("DISTINCT");
    List<Expr> distinctOn = distinct && in.take("ON") ? grammar.operands.row(in) : List.of();
    if (!distinct) {
      in.take("ALL");
    }
    Expr top = null;
    if (in.peek().is("TOP") && in.peek(1).is(Kind.NUMBER)) {
      if (!grammar.dialect.supports("TOP")) {
        throw in.error("There is no TOP here. End the query with LIMIT " + in.peek(1).text() + ".");
      }
      in.skip(1);
      top = new Expr.Numeral(in.next().text());
    }
    return new SelectList(distinct, distinctOn, top, list(in, this::item));
  }

  List<Expr> groupKeys(Tokens in) {
    if (grammar.dialect.supports("BY AUTO") && !in.peek(1).is(",") && in.take("AUTO")) {
      return List.of(Expr.Keyword.ALL);
    }
    List<Expr> keys = list(in, this::groupKey);
    if (in.peek().is("ASC") || in.peek().is("DESC")) {
      throw Unsupported.of("A direction in GROUP BY", "Sort with ORDER BY.");
    }
    return grammar.dialect.supports("WITH ROLLUP") && in.take("WITH", "ROLLUP")
        ? List.of(new Expr.Grouping(Expr.Grouping.Kind.WITH_ROLLUP, keys))
        : keys;
  }

  List<Sort> sortKeys(Tokens in) {
    return list(in, key -> WindowParser.sort(keyOrAll(key), key));
  }

  Map<Identifier, Window> windows(Tokens in) {
    Map<Identifier, Window> windows = new LinkedHashMap<>();
    do {
      Identifier name = in.name();
      in.expect("AS");
      if (windows.put(name, grammar.windows.definition(in)) != null) {
        throw in.error("There are two windows " + name + ". Rename one.");
      }
    } while (takeComma(in));
    return windows;
  }

  /** The number of rows after LIMIT, OFFSET or FETCH FIRST. */
  Expr count(Tokens in) {
    Expr count;
    if (in.take("ALL")) {
      count = Expr.Keyword.NULL;
    } else if (in.peek().is("ROW") || in.peek().is("ROWS")) {
      count = new Expr.Numeral("1");
    } else if (in.peek(1).is("%") && !in.peek(2).is(Kind.NUMBER)) {
      throw Unsupported.of("A limit in percent", "Filter on percent_rank() or ntile().");
    } else {
      count = grammar.expression(in);
    }
    if (!in.take("ROWS")) {
      in.take("ROW");
    }
    return count;
  }

  /** What follows FETCH FIRST. */
  Query.Slice fetch(Tokens in) {
    Expr count = count(in);
    boolean withTies = grammar.dialect.supports("WITH TIES") && in.take("WITH", "TIES");
    if (!withTies) {
      in.take("ONLY");
    }
    return new Query.Slice(count, null, withTies);
  }

  /** The alias that comes next, with or without its AS. */
  @Nullable Identifier alias(Tokens in) {
    Dialect dialect = grammar.dialect;
    if (in.take("AS")) {
      if (in.peek().is(Kind.PARENS) && dialect.supports("LATERAL VIEW")) {
        throw Unsupported.of("A list of aliases", "Write FROM t LATERAL VIEW explode(m) AS k, v.");
      }
      if (!in.peek().isName()
          && !(in.peek().is(Kind.STRING) && dialect.has(Trait.STRING_ALIASES))) {
        throw in.error("Expected an alias.");
      }
      return in.next().identifier();
    }
    if (!in.peek().isName() || grammar.isReserved(in.peek()) || Keyword.at(in, dialect) != null) {
      return null;
    }
    if (in.peek().is("EXPORT_STATE")
        || in.peek(1).is(Kind.PARENS)
        || in.peek(1).is("AS")
        || in.peek(1).is("BY")) {
      RefusedConstructs.refuseAt(in);
    }
    return in.name();
  }

  /** The {@code alias:} that comes next, before a value or a table. */
  @Nullable Identifier prefixAlias(Tokens in) {
    if (!grammar.dialect.has(Trait.PREFIX_ALIASES) || !in.peek().isName() || !in.peek(1).is(":")) {
      return null;
    }
    Identifier alias = in.name();
    in.skip(1);
    return alias;
  }

  /** Takes a comma, and says whether more of the list follows it. A trailing one is let pass. */
  boolean takeComma(Tokens in) {
    return in.take(",")
        && in.more()
        && !(grammar.isReserved(in.peek()) && Keyword.at(in, grammar.dialect) != null);
  }

  private <T> List<T> list(Tokens in, Function<Tokens, T> entry) {
    List<T> entries = new ArrayList<>();
    do {
      entries.add(entry.apply(in));
    } while (takeComma(in));
    return entries;
  }

  private Query.Item item(Tokens in) {
    Identifier prefix = prefixAlias(in);
    Expr value = grammar.expression(in);
    if (prefix != null) {
      return new Query.Item(value, prefix);
    }
    boolean bare = atStringAlias(in) || atKeywordAlias(in);
    return new Query.Item(value, bare ? in.next().identifier() : alias(in));
  }

  /** {@code SELECT count(*) unique, …}; or {@code n offset, …}, where that is not reserved. */
  private boolean atKeywordAlias(Tokens in) {
    boolean opensClause = Keyword.at(in, grammar.dialect) != null;
    return grammar.dialect.has(opensClause ? Trait.CLAUSE_WORD_ALIASES : Trait.KEYWORD_ALIASES)
        && in.peek().is(Kind.WORD)
        && (in.peek(1).is(",") || in.peek(1).is("FROM"))
        && !(opensClause ? grammar.isReserved(in.peek()) : in.peek().is("AS"));
  }

  /** To MySQL, {@code 'a' 'b'}, {@code n'a'} and {@code _latin2 'a'} are each one literal. */
  private boolean atStringAlias(Tokens in) {
    Token before = in.peek(-1);
    return grammar.dialect.has(Trait.BARE_STRING_ALIASES)
        && in.peek().is(Kind.STRING)
        && !before.is(Kind.STRING)
        && !before.key().startsWith("_")
        && !(before.key().matches("[A-Z]") && before.offset() + 1 == in.peek().offset());
  }

  private Expr groupKey(Tokens in) {
    Expr.Grouping.Kind kind = null;
    if (in.take("GROUPING", "SETS")) {
      kind = Expr.Grouping.Kind.GROUPING_SETS;
    } else if (in.peek(1).is(Kind.PARENS) && (in.take("ROLLUP") || in.take("CUBE"))) {
      kind = Expr.Grouping.Kind.valueOf(in.peek(-1).key());
    }
    return kind == null ? keyOrAll(in) : new Expr.Grouping(kind, in.parens().each(this::groupKey));
  }

  private Expr keyOrAll(Tokens in) {
    return grammar.dialect.supports("BY ALL") && in.take("ALL")
        ? Expr.Keyword.ALL
        : grammar.expression(in);
  }
}
