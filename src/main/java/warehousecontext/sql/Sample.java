package warehousecontext.sql;

/**
 * A clause that reads only some rows, at random.
 *
 * @param clause as it is printed, from the dialect's own words and numbers alone
 * @param byPlace whether it picks whole blocks or has a seed, and so goes by where rows are stored
 */
public record Sample(String clause, boolean byPlace) {
  public static final Sample NONE = new Sample("", false);

  public boolean isNone() {
    return clause.isEmpty();
  }
}
