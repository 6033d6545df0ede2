package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.sink.TableCatalog;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The implementations that a runtime works with. */
public record WorkerPlugins(
    List<Sink> sinks,
    InstalledChecks checks,
    List<EventSubscriber> subscribers,
    NamedConnections connections) {

  /** Adds those on the classpath, behind any that were given by hand. */
  public static WorkerPlugins find(
      List<EventSubscriber> subscribers, NamedConnections connections) {
    Map<String, EventSubscriber> byName = new LinkedHashMap<>();
    Stream.concat(subscribers.stream(), ServiceLookup.load(EventSubscriber.class).stream())
        .forEach(each -> byName.putIfAbsent(each.name(), each));
    return new WorkerPlugins(
        ServiceLookup.load(Sink.class).stream().map(sink -> sink.using(connections)).toList(),
        InstalledChecks.onClasspath(),
        List.copyOf(byName.values()),
        connections);
  }

  public Optional<Sink> findSink(AssetLayout layout) {
    return sinks.stream().filter(sink -> sink.name().equals(layout.sink())).findFirst();
  }

  public Optional<VersionedSink> findVersioned(AssetLayout layout) {
    return findSink(layout).filter(VersionedSink.class::isInstance).map(VersionedSink.class::cast);
  }

  public Optional<SnapshotSink> findSnapshots(AssetLayout layout) {
    return findSink(layout).filter(SnapshotSink.class::isInstance).map(SnapshotSink.class::cast);
  }

  /** Whether this worker has the connection or the catalog that an asset needs, if any. */
  public boolean reaches(AssetLayout layout) {
    return layout.connection().map(connections::has).orElse(true)
        && findSnapshots(layout).map(sink -> sink.reaches(layout)).orElse(true);
  }

  /** As {@link #reaches}, with the sink on the classpath and any local folder in place. */
  public boolean has(AssetLayout layout) {
    return findSink(layout).isPresent()
        && reaches(layout)
        && (!layout.sink().equals(OutputSpec.DEFAULT_SINK)
            || Files.isDirectory(Path.of(layout.location())));
  }

  public Sink sink(AssetLayout layout) {
    return findSink(layout)
        .orElseThrow(
            () ->
                ServiceLookup.missing(
                    "stage " + layout.asset(),
                    Set.of(OutputSpec.DEFAULT_SINK, OutputSpec.TABLE_SINK).contains(layout.sink())
                        ? "pipeline-boundary-core"
                        : "pipeline-spark"));
  }

  public static TableCatalog catalog(AssetLayout layout) {
    return ServiceLookup.load(TableCatalog.class).stream()
        .findFirst()
        .orElseThrow(
            () ->
                ServiceLookup.missing("register the table of " + layout.asset(), "pipeline-spark"));
  }
}
