package warehousecontext.sql;

import java.util.stream.Collectors;

/** Names a result column that has no alias after its expression, as written. */
public final class Label extends ExprPrinter {
  private static final int MAX_CHARACTERS = 80;

  private Label(Dialect dialect) {
    super(dialect);
  }

  public static String of(Expr written, Dialect dialect) {
    String text = new Label(dialect).expression(written).toString();
    return text.codePointCount(0, text.length()) <= MAX_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "…";
  }

  @Override
  public SqlText name(Expr.Name name) {
    return out.add(name.path().stream().map(Identifier::text).collect(Collectors.joining(".")));
  }

  @Override
  public SqlText nameOrText(Expr.NameOrText either) {
    return expression(either.name());
  }

  @Override
  public SqlText star(Expr.Star star) {
    return out.list("", star.qualifier(), name -> out.add(name.text()), ".").add("*");
  }

  @Override
  public SqlText column(Expr.Column column) {
    return out.add(column.name());
  }

  @Override
  public SqlText output(Expr.Output output) {
    return out.add(Integer.toString(output.position()));
  }

  @Override
  public SqlText variable(Expr.Variable variable) {
    return out.add("variable");
  }

  @Override
  public SqlText wholeRow(Expr.WholeRow row) {
    return out.add("*");
  }

  @Override
  SqlText query(Query query) {
    return out.add("subquery");
  }
}
