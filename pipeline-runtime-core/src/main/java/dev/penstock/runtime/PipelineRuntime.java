package dev.penstock.runtime;

import dev.penstock.runtime.internal.jdbc.Connections;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.launch.Site;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.run.Engine;
import dev.penstock.runtime.internal.run.Ports;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/** Runs jobs against a store, and never exits the JVM. Thread-safe; it holds nothing to close. */
public interface PipelineRuntime {
  static Builder builder(ControlPlane controlPlane) {
    return new Builder(Store.of(controlPlane));
  }

  /**
   * Finds or opens the run for a request and, if it can be claimed, runs the job on this thread,
   * then seals, checks and publishes its outputs. What the job throws is in the result, except that
   * a {@link VirtualMachineError} is thrown on once it is recorded. Safe to repeat.
   *
   * @throws PipelineException if the request is refused, or the store stays out of reach
   */
  RunResult execute(RunRequest request, Job job);

  /**
   * Ends attempts whose lease has run out, finishes pending publications, repairs the {@code
   * current} links that this machine can reach, and deletes what the store records as dead. Safe to
   * repeat, and to run beside jobs.
   *
   * @return the runs whose attempts or publications it ended
   * @throws PipelineException listing what it could not repair, after doing all the rest
   */
  List<RunRecord> recover();

  /** Subscribers that are not given are found with {@link ServiceLoader}. */
  final class Builder {
    private final Store store;
    private final Map<String, DataSource> connections = new HashMap<>();
    private final List<EventSubscriber> subscribers = new ArrayList<>();

    private Optional<Path> home = Optional.empty();
    private Map<String, String> environment = System.getenv();
    private MeterRegistry meterRegistry = Metrics.globalRegistry;

    private Builder(Store store) {
      this.store = store;
    }

    /** Holds the assets that name no location; by default {@code PIPELINE_HOME}. */
    public Builder home(Path home) {
      this.home = Optional.of(home.toAbsolutePath().normalize());
      return this;
    }

    /** The variables for settings and references; by default, those of this process. */
    public Builder environment(Map<String, String> environment) {
      this.environment = Map.copyOf(environment);
      return this;
    }

    /** By default, Micrometer's global registry. It is never closed. */
    public Builder meterRegistry(MeterRegistry meterRegistry) {
      this.meterRegistry = meterRegistry;
      return this;
    }

    /** What a definition's {@code connection} stands for, in place of its variable. */
    public Builder connection(String name, DataSource dataSource) {
      connections.put(name, dataSource);
      return this;
    }

    public Builder subscriber(EventSubscriber subscriber) {
      subscribers.add(subscriber);
      return this;
    }

    public PipelineRuntime build() {
      Settings settings = Settings.fromEnvironment(environment);
      Site site = new Site(home.orElseGet(settings::home), environment, settings.worker());
      return new Engine(
          store,
          site,
          Ports.find(subscribers, new Connections(connections, environment)),
          meterRegistry);
    }
  }
}
