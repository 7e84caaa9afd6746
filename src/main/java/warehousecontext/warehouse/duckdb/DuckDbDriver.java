package warehousecontext.warehouse.duckdb;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB's JDBC driver, with its native library kept in the {@link UserCache}.
 *
 * <p>Left alone, the driver unpacks 70 MB at every start. It has no setting for that, but when it
 * finds no library in its JAR it asks its class loader for one. So it gets a loader of its own, and
 * the few of its methods that JDBC lacks are called by name.
 */
final class DuckDbDriver {
  private static final ClassLoader LOADER = new Loader();

  private DuckDbDriver() {}

  /**
   * Starts an engine of its own, which downloads nothing and has no file yet. Files are attached,
   * because the driver reads what follows a semicolon in a URL as options.
   */
  static Connection startEngine() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("jdbc_instance_cache", "false");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("temp_directory", "");
    // Its four threads for each core suit remote files, and here every process would have them.
    settings.setProperty("async_threads", "4");
    return Objects.requireNonNull(load().connect("jdbc:duckdb:", settings));
  }

  static Driver load() {
    try {
      Class.forName("org.duckdb.DuckDBNative", true, LOADER);
      Class<?> type = LOADER.loadClass(DuckDBDriver.class.getName());
      return type.asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("DuckDB's driver does not load", e);
    }
  }

  /** A new session on the same engine. */
  static Connection duplicate(Connection connection) throws SQLException {
    return (Connection) call(connection, "duplicate");
  }

  static Map<?, ?> fields(Struct struct) throws SQLException {
    return (Map<?, ?>) call(struct, "getMap");
  }

  static boolean isJson(Object fetched) {
    return fetched.getClass().getName().equals("org.duckdb.JsonNode");
  }

  private static Object call(Object target, String method) throws SQLException {
    try {
      return Objects.requireNonNull(target.getClass().getMethod(method).invoke(target));
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
    }
  }

  private static final class Loader extends URLClassLoader {
    private static final String LIBRARY = "libduckdb_java";

    private volatile @Nullable String kept;

    Loader() {
      super(
          new URL[] {DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation()},
          ClassLoader.getPlatformClassLoader());
    }

    @Override
    public @Nullable URL findResource(String name) {
      URL packed = super.findResource(name);
      return packed != null && name.startsWith(LIBRARY) && keep(packed) ? null : packed;
    }

    @Override
    protected @Nullable String findLibrary(String name) {
      return kept;
    }

    /** If it cannot, as on a disk from which nothing may run, the driver unpacks its own copy. */
    private boolean keep(URL packed) {
      try {
        long checksum = ((JarURLConnection) packed.openConnection()).getJarEntry().getCrc();
        Path file =
            UserCache.INSTANCE.file(LIBRARY, Long.toHexString(checksum), to -> unpack(packed, to));
        kept = Files.isExecutable(file) ? file.toString() : null;
        return kept != null;
      } catch (IOException e) {
        return false;
      }
    }

    private static void unpack(URL packed, Path file) throws IOException {
      try (InputStream bytes = packed.openStream()) {
        Files.copy(bytes, file);
      }
      file.toFile().setExecutable(true);
    }
  }
}
