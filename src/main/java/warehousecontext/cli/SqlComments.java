package warehousecontext.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes each line as a comment, so that messages can share a stream with SQL that must run. */
final class SqlComments extends FilterOutputStream {
  private boolean atLineStart = true;

  SqlComments(OutputStream out) {
    super(out);
  }

  /** PostgreSQL ends a comment at a carriage return too. */
  @Override
  public void write(int b) throws IOException {
    boolean lineEnd = b == '\n' || b == '\r';
    if (atLineStart && !lineEnd) {
      out.write(new byte[] {'-', '-', ' '});
    }
    out.write(b);
    atLineStart = lineEnd;
  }
}
