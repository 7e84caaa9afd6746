package warehousecontext.warehouse;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The values of a reply: null, Boolean, Number, String, and Lists and Maps of these. A number stays
 * one only if a client that reads it into a double sees the same digits.
 */
public final class Values {
  private static final long LARGEST_SAFE_INTEGER = 1L << 53;

  /** A double carries any decimal of this many digits. */
  private static final int SAFE_DIGITS = 15;

  /** In place of a whole cell: the first characters of one that the engine has already cut. */
  public record Beginning(String text) {}

  private Values() {}

  /** The value of a scalar as drivers return it. One of an unknown class becomes its text. */
  public static @Nullable Object scalar(@Nullable Object value) throws SQLException {
    if (value == null || value instanceof String || value instanceof Boolean) {
      return value;
    }
    if (value instanceof Number number) {
      return number(number);
    }
    if (value instanceof Temporal time) {
      return Times.iso(time);
    }
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    if (value instanceof Blob blob) {
      return Base64.getEncoder().encodeToString(blob.getBytes(1, (int) blob.length()));
    }
    return value.toString();
  }

  /** The value of a JSON document. */
  public static @Nullable Object json(String text) {
    return JsonText.read(text);
  }

  /** A value as text, as a map's key must be: text itself, and anything else as JSON. */
  public static String text(@Nullable Object value) {
    return value instanceof String text ? text : JsonText.write(value);
  }

  /** The value of a number that is written out. What a double cannot carry stays as written. */
  public static Object number(String digits) {
    try {
      BigDecimal number = new BigDecimal(digits);
      return fitsDouble(number) ? compact(number) : digits;
    } catch (NumberFormatException e) {
      return digits;
    }
  }

  /** The value of a float that is written out. NaN and the infinities stay as written. */
  public static Object real(String digits) {
    double real = Double.parseDouble(digits);
    return Double.isFinite(real) ? real : digits;
  }

  private static Object number(Number number) {
    if (number instanceof Double || number instanceof Float) {
      // Widening 0.1f would show 0.10000000149011612, so a float goes by way of its digits.
      double real =
          number instanceof Float single
              ? Double.parseDouble(NumberOutput.toString(single, true))
              : number.doubleValue();
      return Double.isFinite(real) ? real : Double.toString(real);
    }
    if (number instanceof BigDecimal decimal) {
      return fitsDouble(decimal) ? compact(decimal) : decimal.toPlainString();
    }
    long whole = number.longValue();
    boolean safe =
        !(number instanceof BigInteger)
            && whole >= -LARGEST_SAFE_INTEGER
            && whole <= LARGEST_SAFE_INTEGER;
    return safe ? whole : number(number.toString());
  }

  /** Java 17's own {@code Double.toString} does not always give the shortest digits. */
  private static boolean fitsDouble(BigDecimal number) {
    if (number.precision() <= SAFE_DIGITS && number.scale() >= 0 && number.scale() <= SAFE_DIGITS) {
      return true;
    }
    double real = number.doubleValue();
    return Double.isFinite(real)
        && new BigDecimal(NumberOutput.toString(real, true)).compareTo(number) == 0;
  }

  private static Number compact(BigDecimal number) {
    if (number.scale() == 0 && number.precision() <= SAFE_DIGITS) {
      return number.longValue();
    }
    BigDecimal stripped = number.stripTrailingZeros();
    if (stripped.scale() > 0) {
      return stripped;
    }
    BigInteger whole = stripped.toBigInteger();
    return whole.bitLength() < Long.SIZE ? Long.valueOf(whole.longValue()) : whole;
  }
}
