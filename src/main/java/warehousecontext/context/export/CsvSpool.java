package warehousecontext.context.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.RowSink;

/**
 * Holds one result as CSV until it is known to be whole and safe to show. The system removes its
 * file when it is closed or the process dies, and on Unix the file has no name meanwhile.
 */
public final class CsvSpool implements RowSink, AutoCloseable {
  /** Without this mark Excel reads a file in the machine's code page. */
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private static final int EXCEL_CELL_CHARS = 32_767;
  private static final int EXCEL_ROWS = 1_048_576;

  private final FileChannel file;
  private List<String> columns = List.of();
  private @Nullable CsvWriter csv;
  private int longestCell;

  CsvSpool(FileChannel file) {
    this.file = file;
  }

  /** An empty one that takes its room from this folder's disk. */
  public static CsvSpool in(Path folder) {
    try {
      Set<OpenOption> options = Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
      return new CsvSpool(
          FileChannel.open(Disk.temporaryName(folder), options, Disk.ownersFile(folder)));
    } catch (IOException e) {
      throw Disk.unwritable(e);
    }
  }

  /** Runs a query into it. Only if this returns may it be {@link #copyTo copied}. */
  public ExportResult fill(
      WarehouseContext context, String sql, int maxRows, Cancellation cancellation) {
    ExportResult result = context.exportQuery(sql, maxRows, this::under, cancellation);
    return result.with(finish(result.rows()));
  }

  public synchronized void copyTo(OutputStream out) throws IOException {
    Channels.newInputStream(file.position(0)).transferTo(out);
    out.flush();
  }

  private synchronized RowSink under(List<String> header) {
    columns = header;
    return this;
  }

  @Override
  public synchronized void restart() {
    try {
      OutputStream out = Channels.newOutputStream(file.truncate(0));
      out.write(BYTE_ORDER_MARK);
      csv =
          CsvWriter.builder()
              .lineDelimiter(LineDelimiter.CRLF)
              .quoteStrategy(new Quotes())
              .build(out, UTF_8);
    } catch (IOException e) {
      throw Disk.unwritable(e);
    }
    longestCell = 0;
    add(new ArrayList<>(columns));
  }

  @Override
  public synchronized void add(List<@Nullable Object> row) {
    List<@Nullable String> cells = new ArrayList<>(row.size());
    for (Object value : row) {
      String cell = CsvCell.of(value);
      longestCell = Math.max(longestCell, cell == null ? 0 : cell.length());
      cells.add(cell);
    }
    try {
      Objects.requireNonNull(csv).writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw Disk.unwritable(Objects.requireNonNull(e.getCause()));
    }
  }

  /** Writes what is left, and says if Excel would show less than the file holds. */
  private synchronized List<Warning> finish(int rows) {
    try {
      Objects.requireNonNull(csv).flush();
    } catch (IOException e) {
      throw Disk.unwritable(e);
    }
    return longestCell > EXCEL_CELL_CHARS || rows >= EXCEL_ROWS
        ? List.of(
            new Warning(
                "excel_limit",
                "The file is whole, but Excel cannot show a value of over 32,767 characters, or"
                    + " more than 1,048,576 rows. Open it with another program."))
        : List.of();
  }

  /** A query that was given up and still sends rows is refused the next write. */
  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      // Nothing in it is wanted any more.
    }
  }

  /** What is quoted besides commas, quotes and line breaks. */
  private static final class Quotes implements QuoteStrategy {
    /** Tells empty text from null, as PostgreSQL does. */
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    /** A spreadsheet may also split at a semicolon or a tab, and trim spaces. */
    @Override
    public boolean quoteValue(int line, int field, String value) {
      return value.indexOf(';') >= 0
          || value.indexOf('\t') >= 0
          || value.startsWith(" ")
          || value.endsWith(" ");
    }
  }
}
