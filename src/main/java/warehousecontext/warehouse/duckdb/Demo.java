package warehousecontext.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.Engine;
import warehousecontext.warehouse.process.ProcessBackend;
import warehousecontext.warehouse.process.Target;

/** The bundled shipping warehouse: a DuckDB file in the user's cache, served like any other. */
public final class Demo {
  private Demo() {}

  /** It is built at the first call of each day, so that its dates keep up. */
  public static Warehouse warehouse(WarehouseOptions options, String memory) {
    return warehouse(options, memory, InstantSource.system(), UserCache.INSTANCE);
  }

  static Warehouse warehouse(
      WarehouseOptions options, String memory, InstantSource clock, UserCache cache) {
    String script = resource("/demo/duckdb.sql");
    return new Warehouse(
        new DuckDbBackend(
            () -> file(cache, script, LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC)),
            options,
            memory,
            List.of()),
        options);
  }

  /** The text of its catalog file. */
  public static String catalog() {
    return resource("/demo/catalog.yaml");
  }

  private static Path file(UserCache cache, String script, LocalDate today) {
    String version = today + "." + Integer.toHexString(script.hashCode()) + ".duckdb";
    try {
      return cache.file("demo", version, file -> build(file, script, today));
    } catch (IOException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "Cannot build the demo: " + e.getMessage());
    }
  }

  private static void build(Path file, String script, LocalDate today) throws IOException {
    String all =
        String.join(
            ";\n",
            "ATTACH " + Sql.literal(file) + " AS demo (TYPE duckdb)",
            "USE demo",
            "SET VARIABLE today = DATE '" + today + "'",
            script,
            "CHECKPOINT");
    try {
      ProcessBackend.executeOnce(Builder.class, all);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static String resource(String name) {
    try (InputStream text = Objects.requireNonNull(Demo.class.getResourceAsStream(name), name)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An engine that is not locked down, for the bundled script alone. */
  public static final class Builder implements Engine {
    @Override
    public Connection open(Target target) throws SQLException {
      return DuckDbDriver.startEngine();
    }

    @Override
    public Tally fetch(Connection connection, String sql, int maxRows, Bounds bounds)
        throws SQLException {
      throw new SQLFeatureNotSupportedException("It runs no queries");
    }
  }
}
