package warehousecontext.context.reply;

import org.jspecify.annotations.Nullable;

/** Shortens text at a character boundary, and marks the cut. */
public final class Text {
  /** For a field that is a name or a few words. */
  public static final int FIELD_BYTES = 200;

  private static final String MARK = "…";
  private static final int MARK_BYTES = 3;

  /** A control character's escape, the most that one char takes. */
  private static final int ESCAPE_BYTES = 6;

  private Text() {}

  /** At most this many characters of the text, and the mark if there were more. */
  public static String cut(String text, int maxCharacters) {
    return text.codePointCount(0, text.length()) <= maxCharacters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxCharacters)) + MARK;
  }

  /** As much of the text as takes this many bytes inside a JSON string, the mark included. */
  public static String fit(String text, int maxBytes) {
    if (text.length() <= maxBytes / ESCAPE_BYTES) {
      return text;
    }
    int bytes = 0;
    int roomForMark = 0;
    for (int i = 0; i < text.length(); ) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      bytes += jsonBytes(character);
      if (bytes > maxBytes) {
        return text.substring(0, roomForMark) + MARK;
      }
      if (bytes + MARK_BYTES <= maxBytes) {
        roomForMark = i;
      }
    }
    return text;
  }

  /** The bytes of the text as a JSON string, without the cost of writing it. */
  public static int size(String text) {
    int bytes = 2;
    for (int i = 0; i < text.length(); ) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      bytes += jsonBytes(character);
    }
    return bytes;
  }

  public static @Nullable String fitIfAny(@Nullable String text, int maxBytes) {
    return text == null ? null : fit(text, maxBytes);
  }

  private static int jsonBytes(int character) {
    if ("\"\\\n\r\t\b\f".indexOf(character) >= 0) {
      return 2;
    } else if (character < 0x20) {
      return ESCAPE_BYTES;
    } else if (character < 0x800) {
      return character < 0x80 ? 1 : 2;
    }
    return character < 0x10000 ? 3 : 4;
  }
}
