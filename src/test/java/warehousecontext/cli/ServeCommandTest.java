package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import warehousecontext.mcp.http.HttpSettings;
import warehousecontext.warehouse.settings.Settings;

@Timeout(120)
class ServeCommandTest {
  /** Only describes a server, so that no test listens off loopback. */
  private static HttpSettings settings(String options, String token) {
    return CommandLine.populateCommand(new HttpOptions(), options.split(" "))
        .settings(null, Settings.of(Map.of("MCP_AUTH_TOKEN", token)), Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @CsvSource({
    "--host 0.0.0.0, '', set MCP_AUTH_TOKEN or give --no-auth",
    "--host ::, ${MCP_AUTH_TOKEN}, set MCP_AUTH_TOKEN or give --no-auth",
    "--port 65536, '', from 0 to 65535",
    "--allowed-host https://data.example, '', no scheme or wildcard",
    "--allowed-host *, '', no scheme or wildcard",
    "--port 1, größe, one line of ASCII"
  })
  void refusesUnsafeOrImpossibleSettings(String options, String token, String advice) {
    assertThatThrownBy(() -> settings(options, token))
        .isInstanceOf(BadUsage.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "--host ::1, '', false",
    "--host 0.0.0.0 --no-auth, '', false",
    "--host 0.0.0.0, secret, true",
    "--no-auth, secret, true"
  })
  void aTokenThatIsSetIsAlwaysRequired(String options, String token, boolean required) {
    assertThat(settings(options, token).door() != null).isEqualTo(required);
  }

  @Test
  void aPortInUseExits2WithTheCause() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      String port = Integer.toString(taken.getLocalPort());

      Run run = Run.of("--demo", "--transport", "http", "--port", port);

      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains(port, "in use").hasLineCount(1);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM.")
  void aSignalClosesTheWarehouseOnlyAfterTheCallInFlight() throws Exception {
    String body =
        """
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call",
         "params": {"name": "run_query", "arguments": {"sql": "SELECT 42"}}}""";
    String head =
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            + ("Expect: 100-continue\r\nContent-Length: " + body.length() + "\r\n\r\n");
    try (ServerProcess server = new ServerProcess("", "--demo");
        Socket socket = new Socket("127.0.0.1", server.port())) {
      assertThat(HealthCheck.isHealthy(Integer.toString(server.port()))).isTrue();
      socket.getOutputStream().write(head.getBytes(UTF_8));
      // "100 Continue" shows that the request is in flight.
      assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("100");

      CompletableFuture<Void> ended = CompletableFuture.runAsync(server::terminate);
      while (HealthCheck.isHealthy(Integer.toString(server.port()))) {
        Thread.sleep(10);
      }
      socket.getOutputStream().write(body.getBytes(UTF_8));

      assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).contains("[[42]]");
      ended.join();
    }
  }

  @Test
  void stdioLoadsNoHttpLibrary(@TempDir Path folder) throws Exception {
    List<String> command = ServerProcess.java("-Xlog:class+load:file=classes.txt");
    command.add("--demo");
    Process process = new ProcessBuilder(command).directory(folder.toFile()).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write("{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}".getBytes(UTF_8));
    }

    assertThat(process.getInputStream().readAllBytes()).asString(UTF_8).contains("run_query");
    assertThat(process.waitFor()).isZero();
    assertThat(Files.readAllLines(folder.resolve("classes.txt")))
        .isNotEmpty()
        .noneMatch(line -> line.contains("org.eclipse.jetty") || line.contains("jakarta.servlet"));
  }
}
