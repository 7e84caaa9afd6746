package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;

/** The tools of the JDK that runs the tests. */
public final class Jdk {
  static final String JAVA = tool("java");

  private Jdk() {}

  /** A class histogram collects garbage first, and ends with the total of live bytes. */
  public static double liveHeapMegabytes(long pid) throws IOException {
    Process jcmd =
        new ProcessBuilder(tool("jcmd"), Long.toString(pid), "GC.class_histogram").start();
    String histogram = new String(jcmd.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1e6;
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
