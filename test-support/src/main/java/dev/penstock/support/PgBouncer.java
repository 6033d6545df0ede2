package dev.penstock.support;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A real PgBouncer in transaction mode, on loopback. It resets each session after each transaction,
 * so whatever counts on a session fails every time. It stops when it is closed, or when the JVM
 * ends.
 */
public final class PgBouncer implements AutoCloseable {
  private static final String SETTINGS =
      """
      [databases]
      %1$s = host=127.0.0.1 port=%2$s
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %3$s
      unix_socket_dir =
      auth_type = md5
      auth_file = %4$s
      pool_mode = transaction
      server_reset_query_always = 1
      max_client_conn = 500
      log_connections = 0
      log_disconnections = 0
      %5$s
      """;
  // The read returns when the JVM's end of the pipe closes.
  private static final String UNTIL_EOF = "\"$0\" \"$1\" & read -r _; kill $!; wait; rm -r \"$2\"";
  private static final int TRIES = 1_500;

  private final int port = PostgresServer.freePort();
  private final Process process;

  /** In front of one database, for one user. */
  public PgBouncer(int serverPort, String database, String user, String password)
      throws IOException, InterruptedException {
    // PgBouncer refuses to stay root, and must still be able to read its files.
    Path folder = Files.createTempDirectory("pgbouncer");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    String runAs = "root".equals(System.getProperty("user.name")) ? "user = nobody" : "";
    Path users =
        Files.writeString(folder.resolve("users"), "\"%s\" \"%s\"\n".formatted(user, password));
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            SETTINGS.formatted(database, serverPort, port, users, runAs));
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(
                "sh",
                "-c",
                UNTIL_EOF,
                program().orElseThrow(() -> new IOException("pgbouncer is not on PATH")).getPath(),
                settings.toString(),
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (int tries = 0; !isListening(); tries++) {
      if (tries == TRIES) {
        throw new IOException("PgBouncer did not start: " + Files.readString(log));
      }
      Thread.sleep(20);
    }
  }

  /**
   * Whether its tests are to run: where it is installed, or {@code -Dpenstock.pgbouncer=required}.
   */
  public static boolean isExpected() {
    return program().isPresent() || "required".equals(System.getProperty("penstock.pgbouncer"));
  }

  public int port() {
    return port;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
  }

  private boolean isListening() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (ConnectException e) {
      return false;
    }
  }

  private static Optional<File> program() {
    return Stream.of((requireNonNullElse(System.getenv("PATH"), "") + ":/usr/sbin").split(":", -1))
        .map(folder -> new File(folder, "pgbouncer"))
        .filter(File::canExecute)
        .findFirst();
  }
}
