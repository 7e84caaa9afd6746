package warehousecontext.warehouse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.guard.Refusal;

/**
 * Refuses printed SQL whose own constants ask for a giant value, as in {@code repeat('x',
 * 1000000000)}. It spares a warehouse the work; a size that comes from the data is left to the
 * warehouse's own limits.
 */
public final class StatedSizes {
  private static final double MOST_BYTES = 128 << 20;
  private static final int BYTES_A_NUMBER = 8;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<text>'(?:[^'\\\\]++|\\\\.|'')*+')|\"[^\"]*+\"|`[^`]*+`"
              + "|(?<number>\\d++\\.?\\d*+(?:[eE][+-]?\\d++)?)|(?<opens>\\w*+)\\(|\\w++|\\S");

  /** What is known of one argument. */
  private static final class Argument {
    /** Its value if it is a product of numbers, and otherwise NaN. */
    double number = 1;

    /** The size of the largest value in it. */
    double bytes = 1;
  }

  /** A call, or brackets without a name. */
  private record Call(String function, List<Argument> arguments) {
    Call(String function) {
      this(function, new ArrayList<>(List.of(new Argument())));
    }

    Argument last() {
      return arguments.get(arguments.size() - 1);
    }

    double number(int index, double ifAbsent) {
      return index < arguments.size() ? arguments.get(index).number : ifAbsent;
    }

    /** The size of its value, or NaN if a count is no constant. */
    double bytes() {
      return switch (function) {
        case "repeat", "array_repeat" -> arguments.get(0).bytes * number(1, 0);
        case "lpad", "rpad" -> number(1, 0);
        case "space", "randstr" -> number(0, 0);
        case "sequence", "array_generate_range" ->
            BYTES_A_NUMBER * (number(1, 0) - number(0, 0)) / number(2, 1);
        // Another function may well shrink its argument, as length does.
        default -> function.isEmpty() ? last().bytes : 1;
      };
    }
  }

  private StatedSizes() {}

  public static void check(String sql) {
    Deque<Call> outer = new ArrayDeque<>();
    Call call = new Call("");
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      Argument argument = call.last();
      if (token.group("opens") != null) {
        outer.push(call);
        call = new Call(token.group("opens").toLowerCase(Locale.ROOT));
      } else if (token.group().equals(")") && !outer.isEmpty()) {
        close(call, outer.element().last());
        call = outer.pop();
      } else if (token.group().equals(",")) {
        call.arguments().add(new Argument());
      } else if (token.group("number") != null) {
        argument.number *= Double.parseDouble(token.group());
      } else if (token.group("text") != null) {
        argument.number = Double.NaN;
        argument.bytes = Math.max(argument.bytes, token.group().length() - "''".length());
      } else if (!token.group().equals("*")) {
        argument.number = Double.NaN;
      }
    }
  }

  private static void close(Call call, Argument around) {
    double bytes = call.bytes();
    if (bytes > MOST_BYTES) {
      throw new Refusal(
          Refusal.Code.TOO_LARGE,
          "The call of " + call.function() + " would build a value of over 128 MB. Ask for less.");
    }
    if (bytes > around.bytes) {
      around.bytes = bytes;
    }
    around.number *= call.function().isEmpty() ? call.last().number : Double.NaN;
  }
}
