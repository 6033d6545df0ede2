package dev.penstock.controlplane;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.DatabaseOpener;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.ControlPlane;
import java.time.Clock;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a store on SQLite or PostgreSQL. {@link ControlPlane#open()} does so from variables. */
public final class JdbcControlPlane {
  private JdbcControlPlane() {}

  /**
   * A store at {@code jdbc:sqlite:FILE} or {@code jdbc:postgresql://HOST:PORT/DATABASE}. It opens
   * at most 8 connections. The PostgreSQL driver is the caller's to add.
   */
  public static Builder builder(String url) {
    return new Builder(url, null);
  }

  /**
   * A store behind the caller's pool, from which it borrows one connection for each transaction.
   * The connections must not take part in a transaction of the caller's.
   */
  public static Builder builder(DataSource dataSource) {
    return new Builder("", dataSource);
  }

  /** Nothing is connected until {@link #open}. Not thread-safe. */
  public static final class Builder {
    private final String url;
    private final @Nullable DataSource dataSource;
    private Optional<String> password = Optional.empty();
    private Optional<String> environment = Optional.empty();
    private Optional<Clock> clock = Optional.empty();
    private String actor = WorkerSettings.defaultActor();

    private Builder(String url, @Nullable DataSource dataSource) {
      this.url = url;
      this.dataSource = dataSource;
    }

    /** For a PostgreSQL URL. */
    public Builder password(String password) {
      if (dataSource != null) {
        throw PipelineException.invalid("Cannot use a password here: set it on the DataSource.");
      }
      this.password = Optional.of(password);
      return this;
    }

    /** Who changes are recorded under, unverified; by default, the user of this process. */
    public Builder actor(String actor) {
      this.actor = actor;
      return this;
    }

    /** Such as {@code prod}. A store takes the first that it is given, and refuses any other. */
    public Builder environment(String environment) {
      this.environment = Optional.of(environment);
      return this;
    }

    /** The clock of a SQLite store, for tests. PostgreSQL has its own, and refuses this. */
    public Builder clock(Clock clock) {
      this.clock = Optional.of(clock);
      return this;
    }

    /**
     * Connects, and creates the tables if there are none.
     *
     * @throws PipelineException if the store cannot be reached, or is of a format it cannot use
     */
    public ControlPlane open() {
      StoreDatabase database =
          dataSource == null
              ? DatabaseOpener.at(url, password, clock, actor)
              : DatabaseOpener.behind(dataSource, clock, actor);
      return JdbcStore.open(database, environment);
    }
  }
}
