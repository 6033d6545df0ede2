package dev.penstock.support;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A PostgreSQL of one test's own, which it can crash and start again on the same port and data. */
public final class MortalPostgres implements AutoCloseable {
  private final Path data;
  private final int port;
  private EmbeddedPostgres server;

  /** The folder is empty. */
  public MortalPostgres(Path data) throws IOException {
    this.data = data;
    server = start(data, PostgresServer.freePort());
    port = server.getPort();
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
    server = start(data, port);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private static EmbeddedPostgres start(Path data, int port) throws IOException {
    return PostgresServer.builder()
        .setDataDirectory(data)
        .setCleanDataDirectory(false)
        .setPort(port)
        // The library's default acknowledges a commit before it is written.
        .setServerConfig("synchronous_commit", "on")
        .start();
  }
}
