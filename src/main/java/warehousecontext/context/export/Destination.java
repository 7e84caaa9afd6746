package warehousecontext.context.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import warehousecontext.context.Sha256;
import warehousecontext.context.reply.BadArgument;

/** Where under the export folder a file goes. Its name is one that every system takes. */
public final class Destination {
  private static final int MAX_NAME_BYTES = 200;
  private static final int SHOWN_USER_CHARS = 24;
  private static final int USER_HASH_BYTES = 16;

  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N} _.()-]*+(?<![ .])");

  /** Windows takes these for devices, whatever extension follows. */
  private static final Pattern DEVICE =
      Pattern.compile("(?i)(CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\\..*)?");

  private final Path relative;

  private Destination(String folder, String name) {
    String stem = Normalizer.normalize(name, Normalizer.Form.NFC).replaceFirst("(?i)\\.csv\\z", "");
    if (stem.getBytes(UTF_8).length > MAX_NAME_BYTES || !NAME.matcher(stem).matches()) {
      throw new BadArgument(
          "name must be a short file name with no folder, such as sales_2025: letters, digits and"
              + " _, and after the first also - . ( ) and spaces.");
    }
    if (DEVICE.matcher(stem).matches()) {
      throw new BadArgument("name is that of a device on Windows. Choose another.");
    }
    try {
      relative = Path.of(folder, stem + ".csv");
    } catch (InvalidPathException e) {
      throw new BadArgument("This server's locale allows only ASCII in name.");
    }
  }

  /** In the export folder itself, for whoever started the server. */
  public static Destination local(String name) {
    return new Destination("", name);
  }

  /**
   * In that user's own folder. Its name starts with what is legible of the user's, and a hash keeps
   * two users apart, also on a disk that ignores case.
   */
  public static Destination ofUser(String user, String name) {
    String legible = user.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    String start = legible.substring(0, Math.min(legible.length(), SHOWN_USER_CHARS));
    return new Destination(start + "-" + hash(user), name);
  }

  /** In a new folder, for callers who cannot be told apart: a name in use would tell of another. */
  public static Destination anonymous(String name) {
    return new Destination(UUID.randomUUID().toString(), name);
  }

  Path under(Path folder) {
    return folder.resolve(relative);
  }

  /** Char by char, since an encoding would make all halves of pairs alike. */
  private static String hash(String user) {
    ByteBuffer chars = ByteBuffer.allocate(user.length() * Character.BYTES);
    chars.asCharBuffer().put(user);
    return HexFormat.of().formatHex(Sha256.of(chars.array()), 0, USER_HASH_BYTES);
  }
}
