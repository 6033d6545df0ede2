package dev.penstock.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.store.ControlPlane;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;

/** A store in a SQLite file. */
public final class SqliteFixture extends Clock implements StoreFixture {
  private final Path file;
  private volatile Instant time;

  public SqliteFixture(Path folder) {
    file = folder.resolve("store.db");
  }

  @Override
  public ControlPlane connect(String actor) {
    return JdbcControlPlane.builder(url()).actor(actor).clock(this).open();
  }

  @Override
  public Map<String, String> variables() {
    return Map.of("PIPELINE_STORE", url());
  }

  @Override
  public void setTime(Instant time) {
    this.time = time;
  }

  @Override
  public Runnable backUp() {
    Path backup = file.resolveSibling("backup.db");
    try (Connection connection = DriverManager.getConnection(url());
        PreparedStatement copy = connection.prepareStatement("VACUUM INTO ?")) {
      copy.setString(1, backup.toString());
      copy.execute();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return () -> assertThat(backup.toFile().renameTo(file.toFile())).isTrue();
  }

  @Override
  public void close() {}

  @Override
  public Instant instant() {
    return time == null ? Instant.now() : time;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  private String url() {
    return "jdbc:sqlite:" + file;
  }
}
