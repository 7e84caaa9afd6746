package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.Sha256;

/** The shared secret. Digests are compared, so the time taken tells not even its length. */
public final class BearerToken implements Door {

  private final byte[] digest;

  public BearerToken(String token) {
    this.digest = digest(token);
  }

  @Override
  public Verdict judge(@Nullable String token) {
    return token != null && MessageDigest.isEqual(digest, digest(token))
        ? new Admitted(null)
        : new Refused(
            HttpStatus.UNAUTHORIZED_401,
            "Send the server's token as Authorization: Bearer TOKEN",
            "Bearer");
  }

  private static byte[] digest(String token) {
    return Sha256.of(token.getBytes(UTF_8));
  }
}
