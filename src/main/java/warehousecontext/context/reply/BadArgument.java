package warehousecontext.context.reply;

/** A call that makes no sense as it stands, such as one for a table that does not exist. */
public final class BadArgument extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;

  public BadArgument(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
