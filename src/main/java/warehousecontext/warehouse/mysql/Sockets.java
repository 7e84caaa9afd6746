package warehousecontext.warehouse.mysql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import javax.net.SocketFactory;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.client.impl.StandardClient;
import org.mariadb.jdbc.client.util.ClosableLock;
import warehousecontext.warehouse.Statements;

/**
 * Makes the driver's sockets, and keeps them to hand. The driver's own abort first signs in again
 * to send a KILL, which hangs with a server that hangs. It is public as the driver makes it by
 * name.
 */
public final class Sockets extends SocketFactory {
  private static final ThreadLocal<Socket> LAST = new ThreadLocal<>();
  private static final Map<Connection, Socket> OF =
      Collections.synchronizedMap(new WeakHashMap<>());

  static Connection connect(String url, Properties properties) throws SQLException {
    properties.setProperty("socketFactory", Sockets.class.getName());
    try {
      Connection connection = signIn(Configuration.parse(url, properties));
      OF.put(connection, LAST.get());
      return connection;
    } finally {
      LAST.remove();
    }
  }

  /** Under EMPTY_STRING_IS_NULL the driver's own first statement fails, and must be left out. */
  private static Connection signIn(Configuration configuration) throws SQLException {
    try {
      return Driver.connect(configuration);
    } catch (SQLException e) {
      if (!String.valueOf(e.getMessage()).contains("session_track_system_variables")) {
        throw e;
      }
      ClosableLock lock = new ClosableLock();
      var client = new StandardClient(configuration, configuration.addresses().get(0), lock, true);
      Connection connection = new org.mariadb.jdbc.Connection(configuration, lock, client);
      Statements.execute(connection, "SET NAMES utf8mb4");
      return connection;
    }
  }

  /** Whatever thread is using the connection then fails at once. */
  static void abort(Connection connection) throws SQLException {
    Socket socket = OF.remove(connection);
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }

  @Override
  public Socket createSocket() {
    Socket socket = new Socket();
    LAST.set(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    return getDefault().createSocket(host, port, from, fromPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    return getDefault().createSocket(host, port, from, fromPort);
  }
}
