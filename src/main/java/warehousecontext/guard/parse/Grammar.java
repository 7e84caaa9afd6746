package warehousecontext.guard.parse;

import java.util.Map;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/** The parsers of one statement's parts, which call one another. */
final class Grammar {
  final Dialect dialect;
  final Functions functions;
  final Types types;
  final ExprParser expressions;
  final OperandParser operands;
  final CallParser calls;
  final WindowParser windows;
  final ClauseParser clauses;
  final TableParser tables;
  final PivotParser pivots;

  Grammar(Dialect dialect, Functions functions, Map<String, Expr> parameters) {
    this.dialect = dialect;
    this.functions = functions;
    this.types = new Types(dialect);
    this.expressions = new ExprParser(this);
    this.operands = new OperandParser(this, parameters);
    this.calls = new CallParser(this);
    this.windows = new WindowParser(this);
    this.clauses = new ClauseParser(this);
    this.tables = new TableParser(this);
    this.pivots = new PivotParser(this);
  }

  /** Reads one expression, and stops at the first token that cannot continue it. */
  Expr expression(Tokens in) {
    return expressions.until(in, "");
  }

  /** Reads all of the tokens as a query. */
  Query query(Tokens in) {
    Outline outline = new QueryOutliner(this, in).outline();
    return new QueryTranslator(outline, dialect).translate();
  }

  boolean isReserved(Token token) {
    return dialect.words(Dialect.Words.RESERVED).contains(token.key());
  }
}
