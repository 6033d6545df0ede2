package dev.penstock.support;

import static java.util.Objects.requireNonNullElse;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;

/** One real PostgreSQL on loopback, for all tests in this JVM. It stops when the JVM does. */
public final class PostgresServer {
  /** Holds the server, so that a caller who only wants {@link #builder} does not start it. */
  private static final class SharedServer {
    private static final EmbeddedPostgres SERVER = start();
  }

  private PostgresServer() {}

  public static int port() {
    return SharedServer.SERVER.getPort();
  }

  /** For the user postgres, who needs no password. */
  public static String url(String database) {
    return "jdbc:postgresql://127.0.0.1:"
        + SharedServer.SERVER.getPort()
        + "/"
        + database
        + "?user=postgres";
  }

  public static void execute(String database, String sql) {
    // An idle session in another database would keep that from being dropped.
    String url =
        database.equals("postgres") ? SessionReusingDriver.reusing(url(database)) : url(database);
    try (Connection connection = SessionReusingDriver.open(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a server of the caller's own, on loopback. */
  public static EmbeddedPostgres.Builder builder() {
    EmbeddedPostgres.Builder builder =
        EmbeddedPostgres.builder()
            .setPort(freePort())
            .setPGStartupWait(Duration.ofMinutes(1))
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("unix_socket_directories", "")
            // Compiling a plan takes far longer than any test's query does.
            .setServerConfig("jit", "off");
    installed().ifPresent(home -> builder.setPgBinaryResolver((system, machine) -> linkTo(home)));
    return builder;
  }

  private static EmbeddedPostgres start() {
    try {
      return builder().start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Picks a port below those that the system hands out. One of those may go to another test's
   * socket while the server's files are being made, and the server then never starts.
   */
  static int freePort() {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return free.getLocalPort();
      } catch (BindException e) {
        // It is taken, so the next draw is tried.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The library takes only an archive, so it is given one that holds a link. */
  private static InputStream linkTo(File home) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new XZCompressorOutputStream(bytes))) {
      TarArchiveEntry link = new TarArchiveEntry("bin", TarArchiveEntry.LF_SYMLINK);
      link.setLinkName(new File(home, "bin").getPath());
      link.setModTime(0);
      tar.putArchiveEntry(link);
      tar.closeArchiveEntry();
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  /** Debian's build, where there is one; otherwise the library unpacks its own. */
  private static Optional<File> installed() {
    File[] versions =
        new File(System.getProperty("penstock.postgres", "/usr/lib/postgresql")).listFiles();
    return Stream.of(requireNonNullElse(versions, new File[0]))
        .filter(home -> new File(home, "bin/initdb").canExecute())
        .max(Comparator.naturalOrder());
  }
}
