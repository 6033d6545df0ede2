package dev.penstock.support;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A PostgreSQL of one test's own, which it can crash and start again on the same port and data. */
public final class MortalPostgres implements AutoCloseable {
  private final Path data;
  private final int port;
  private final Map<String, String> settings;
  private EmbeddedPostgres server;

  /** The folder is empty. */
  public MortalPostgres(Path data) throws IOException {
    // The library's default acknowledges a commit before it is written.
    this(data, Map.of("synchronous_commit", "on"));
  }

  /** With these settings of the server. */
  public MortalPostgres(Path data, Map<String, String> settings) throws IOException {
    this.data = data;
    this.settings = settings;
    server = start(PostgresServer.freePort());
    port = server.getPort();
  }

  public int port() {
    return port;
  }

  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
  }

  /** Stops it with no checkpoint and no word to its clients, so that it starts with a recovery. */
  public void crash() throws IOException, InterruptedException {
    Path pidFile = data.resolve("postmaster.pid");
    String pid = Files.readAllLines(pidFile).get(0);
    new ProcessBuilder("sh", "-c", "kill -QUIT \"$0\"", pid).start().waitFor();
    while (Files.exists(pidFile)) {
      Thread.sleep(20);
    }
    server.close();
  }

  public void restart() throws IOException {
    server = start(port);
  }

  /** Starts it again as a standby, which answers reads and follows no primary. */
  public void restartAsStandby() throws IOException {
    server.close();
    Files.createFile(data.resolve("standby.signal"));
    restart();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private EmbeddedPostgres start(int onPort) throws IOException {
    EmbeddedPostgres.Builder builder =
        PostgresServer.builder()
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setPort(onPort);
    settings.forEach(builder::setServerConfig);
    return builder.start();
  }
}
