package warehousecontext.warehouse;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import warehousecontext.guard.Refusal;

/**
 * Something that a backend takes for granted, with a way to test it on the user's own account.
 * {@code check} prints the result for a bug report, so neither the claim nor a verdict may hold a
 * value, a secret, a driver's message, or the name of a host, account, role, table or tag.
 *
 * @param claim fixed text that is true if it holds: "The role can read each view's definition"
 */
public record Assumption<C>(String claim, Test<C> test) {
  /**
   * Runs on a connection of its own, within the timeout. It only reads, and scans no table. If it
   * throws, the assumption is reported as untested, with the error's codes, and the others go on.
   */
  @FunctionalInterface
  public interface Test<C> {
    Verdict on(C connection) throws SQLException;
  }

  /** A claim that has been tested. */
  public record Finding(String claim, Verdict verdict) {}

  /** Whatever the test throws costs only its own verdict. */
  Finding testOn(Connector<C> backend, Loans<C> loans) {
    Verdict verdict;
    try {
      verdict = loans.ask(test::on);
    } catch (SQLException e) {
      String state = backend.explain(e).sqlState();
      verdict = Verdict.untested("SQLSTATE " + state + ", error code " + e.getErrorCode());
    } catch (Refusal refusal) {
      verdict = Verdict.untested(refusal);
    } catch (RuntimeException e) {
      verdict = Verdict.untested(Objects.requireNonNullElse(e.getCause(), e).getClass().getName());
    }
    return new Finding(claim, verdict);
  }

  /** How a test ended. */
  public enum Outcome {
    HELD,
    FAILED,
    UNTESTED
  }

  /**
   * What a test found.
   *
   * @param detail counts, the vendor's own terms and what to do, such as "12 of 14"; or empty
   */
  public record Verdict(Outcome outcome, String detail) {
    public static Verdict held(String detail) {
      return new Verdict(Outcome.HELD, detail);
    }

    public static Verdict failed(String detail) {
      return new Verdict(Outcome.FAILED, detail);
    }

    public static Verdict of(boolean held, String detail) {
      return held ? held(detail) : failed(detail);
    }

    /** The account has nothing to test it on: "no view is served". */
    public static Verdict untested(String why) {
      return new Verdict(Outcome.UNTESTED, why);
    }

    /** Only its code, since a message can name anything. */
    public static Verdict untested(Refusal refusal) {
      return untested(refusal.code().label());
    }

    /** For a claim about each of several things. With none, it is untested. */
    public static Verdict ofEach(long held, long all) {
      if (all == 0) {
        return untested("there is none");
      }
      return new Verdict(held == all ? Outcome.HELD : Outcome.FAILED, held + " of " + all);
    }

    /** The same from whether it held for each. */
    public static Verdict ofEach(List<Boolean> held) {
      return ofEach(Collections.frequency(held, true), held.size());
    }
  }
}
