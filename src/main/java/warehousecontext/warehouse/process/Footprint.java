package warehousecontext.warehouse.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** The memory that this process holds, in and outside the heap. Java has no one call for it. */
final class Footprint {
  private static final String SYSTEM = System.getProperty("os.name");

  private Footprint() {}

  static long bytes() throws IOException {
    if (SYSTEM.startsWith("Windows")) {
      // There it is the private commit charge. Elsewhere it is address space, and says little.
      return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
          .getCommittedVirtualMemorySize();
    }
    return SYSTEM.equals("Linux") ? fromProc() : fromPs();
  }

  static long fromProc() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"), ISO_8859_1);
    int start = status.indexOf("VmRSS:") + "VmRSS:".length();
    return kibibytes(status.substring(start, status.indexOf("kB", start)));
  }

  static long fromPs() throws IOException {
    String pid = Long.toString(ProcessHandle.current().pid());
    Process ps = new ProcessBuilder("/bin/ps", "-o", "rss=", "-p", pid).start();
    try (InputStream output = ps.getInputStream()) {
      return kibibytes(new String(output.readAllBytes(), ISO_8859_1));
    }
  }

  private static long kibibytes(String count) {
    return Long.parseLong(count.strip()) << 10;
  }
}
