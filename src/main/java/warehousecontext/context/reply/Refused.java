package warehousecontext.context.reply;

import warehousecontext.guard.Refusal;

/** A refusal as data. Any operation may end in one. */
public record Refused(boolean ok, String code, String error) {
  private static final int ERROR_BYTES = 2_000;

  public static Refused of(Refusal refusal) {
    return new Refused(false, refusal.code().label(), Text.fit(refusal.getMessage(), ERROR_BYTES));
  }
}
