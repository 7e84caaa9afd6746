package warehousecontext.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Set;
import warehousecontext.context.Sha256;

/** The tokens that were accepted last. It holds only their hashes. */
final class KnownTokens {
  private static final int MOST = 10_000;

  private final Set<String> oldestFirst = new LinkedHashSet<>();

  synchronized boolean contains(String token) {
    return oldestFirst.contains(hash(token));
  }

  synchronized void add(String token) {
    if (oldestFirst.add(hash(token)) && oldestFirst.size() > MOST) {
      oldestFirst.remove(oldestFirst.iterator().next());
    }
  }

  private static String hash(String token) {
    return HexFormat.of().formatHex(Sha256.of(token.getBytes(UTF_8)));
  }
}
