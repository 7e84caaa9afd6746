package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The program in a process of its own, serving HTTP on a free loopback port. */
public final class ServerProcess implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("Serving MCP at .*:(\\d+)/mcp");

  private final Process process;
  private final int port;
  private final BlockingQueue<String> logged = new LinkedBlockingQueue<>();

  public ServerProcess(String token, String... options) throws IOException {
    List<String> command = java("-Xmx128m");
    command.addAll(List.of("--transport", "http", "--port", "0"));
    command.addAll(List.of(options));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("MCP_AUTH_TOKEN", token);
    this.process = builder.start();
    BufferedReader log = process.inputReader(UTF_8);
    this.port = announcedPort(log);
    Thread relay = new Thread(() -> log.lines().peek(logged::add).forEach(System.err::println));
    relay.setDaemon(true);
    relay.start();
  }

  /** The command that starts the program from this JVM's class path. */
  static List<String> java(String flag) {
    return new ArrayList<>(
        List.of(
            Jdk.JAVA, flag, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
  }

  private static int announcedPort(BufferedReader log) throws IOException {
    StringBuilder said = new StringBuilder();
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      Matcher listening = LISTENING.matcher(line);
      if (listening.find()) {
        return Integer.parseInt(listening.group(1));
      }
      said.append(line).append('\n');
    }
    throw new IOException("the server did not start:\n" + said);
  }

  public int port() {
    return port;
  }

  /** Waits for the next line of its log that holds this text. */
  public void awaitLog(String text) throws InterruptedException {
    String line;
    do {
      line = logged.take();
    } while (!line.contains(text));
  }

  public long pid() {
    return process.pid();
  }

  /** Sends SIGTERM, and waits for the end. */
  void terminate() {
    process.toHandle().destroy();
    process.onExit().join();
  }

  @Override
  public void close() {
    terminate();
  }
}
