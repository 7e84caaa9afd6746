package warehousecontext.context;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The digest that stands in for a token or for a user's name. */
public final class Sha256 {
  private Sha256() {}

  public static byte[] of(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }
}
