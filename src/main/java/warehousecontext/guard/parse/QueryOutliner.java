package warehousecontext.guard.parse;

import warehousecontext.guard.parse.Keyword.Operand;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Vocabulary;

/**
 * Makes the {@link Outline} of one query: it passes each keyword on, and has what follows built.
 * Whether the keywords make a query, and how its parts nest, is JSqlParser's to say.
 */
final class QueryOutliner {
  private static final Vocabulary WRITES = Vocabulary.of("INSERT", "UPDATE", "DELETE", "MERGE");

  private final Grammar grammar;
  private final ClauseParser clauses;
  private final Tokens in;
  private final Outline out;

  /** Whether a branch may start here: first, after WITH, or after a set operator. */
  private boolean atBranch = true;

  /** Whether a comma here would add a table. */
  private boolean inFrom;

  QueryOutliner(Grammar grammar, Tokens written) {
    Token first = written.peek();
    if (!first.opensQuery()
        && !first.is("VALUES")
        && !first.is(Kind.PARENS)
        && !grammar.pivots.atStatement(written)) {
      throw RefusedConstructs.notSelect(first);
    }
    this.grammar = grammar;
    this.clauses = grammar.clauses;
    this.in = written.over(Shorthands.reorderClauses(written.rest(), grammar.dialect));
    this.out = new Outline(in);
  }

  Outline outline() {
    while (in.more()) {
      out.mark(in.peek());
      Keyword keyword = Keyword.at(in, grammar.dialect);
      if (keyword != null && (atBranch || keyword.operand() != Operand.CTES)) {
        in.skip(keyword.written().split(" ").length);
        out.write(keyword.outlined());
        operand(keyword);
        note(keyword);
      } else if (inFrom && in.peek().is(",")) {
        if (clauses.takeComma(in)) {
          out.tables.add(", ?", grammar.tables.table(in));
        }
      } else if (atBranch && in.peek().is(Kind.PARENS)) {
        out.branches.add("(SELECT ?)", grammar.query(in.parens()));
        atBranch = false;
      } else if (atBranch && grammar.pivots.atStatement(in)) {
        out.branches.add("(SELECT ?)", grammar.pivots.statement(in));
        atBranch = false;
      } else {
        throw in.phrase(WRITES) == null ? in.unexpected() : Unsupported.notSelect();
      }
    }
    return out;
  }

  private void note(Keyword keyword) {
    Operand last = keyword.operand();
    atBranch = last == Operand.CTES || last == Operand.BRANCH;
    inFrom =
        last == Operand.TABLE
            || last == Operand.LATERAL_VIEW
            || last == Operand.NAMES
            || last == Operand.MATCH_CONDITION
            || keyword.written().equals("ON");
  }

  private void operand(Keyword keyword) {
    switch (keyword.operand()) {
      case NOTHING, BRANCH -> {}
      case CTES -> ctes(keyword.written().endsWith("RECURSIVE"));
      case SELECT_LIST -> out.selectLists.add("?", clauses.selectList(in));
      case TABLE -> out.tables.add("?", grammar.tables.table(in));
      case LATERAL_VIEW -> out.tables.add("?", grammar.tables.lateralView(in));
      case CONDITION -> out.expressions.add("?", grammar.expression(in));
      case NAMES -> out.names.add("(?)", in.names());
      case MATCH_CONDITION ->
          out.tables.attach(out.matchConditions, in.parens().whole(grammar::expression));
      case SAMPLE -> out.selectLists.attach(out.samples, SampleParser.read(keyword.written(), in));
      case GROUP_KEYS -> out.groupKeys.add("?", clauses.groupKeys(in));
      case SORT_KEYS -> out.sortKeys.add("?", clauses.sortKeys(in));
      case WINDOWS -> out.windows.add("? AS ()", clauses.windows(in));
      case COUNT -> {
        out.expressions.add("?", clauses.count(in));
        if (clauses.takeComma(in)) {
          out.expressions.add(", ?", clauses.count(in));
        }
      }
      case FETCH_COUNT -> out.fetches.add("? ROWS ONLY", clauses.fetch(in));
      case ROWS -> {
        out.tables.add("?", grammar.tables.values(in));
        if (in.peek().is(",") && clauses.takeComma(in)) {
          throw in.error("Expected an opening parenthesis.");
        }
      }
    }
  }

  private void ctes(boolean recursive) {
    String comma = "";
    do {
      out.ctes.add(comma + "? AS (SELECT ?)", clauses.cte(in, recursive));
      comma = ", ";
    } while (clauses.takeComma(in));
  }
}
