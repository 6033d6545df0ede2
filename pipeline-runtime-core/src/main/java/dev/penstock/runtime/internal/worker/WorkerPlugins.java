package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The sinks, the check engine, the subscribers and the connections that one runtime works with. */
public record WorkerPlugins(
    Map<String, Sink> sinks,
    InstalledChecks checks,
    List<EventSubscriber> subscribers,
    NamedConnections connections) {

  /**
   * Loads them from the classpath. A subscriber that is given replaces one there of the same name.
   */
  public static WorkerPlugins find(
      List<EventSubscriber> subscribers, NamedConnections connections) {
    Map<String, EventSubscriber> byName = new LinkedHashMap<>();
    Stream.concat(subscribers.stream(), ServiceLookup.load(EventSubscriber.class).stream())
        .forEach(each -> byName.putIfAbsent(each.name(), each));
    return new WorkerPlugins(
        InstalledSinks.open(new WorkerSinkEnvironment(connections), connections.environment()),
        InstalledChecks.onClasspath(),
        List.copyOf(byName.values()),
        connections);
  }

  public Optional<Sink> findSink(AssetLayout layout) {
    return Optional.ofNullable(sinks.get(layout.sink()));
  }

  public Optional<VersionedSink> findVersioned(AssetLayout layout) {
    return findSink(layout).filter(VersionedSink.class::isInstance).map(VersionedSink.class::cast);
  }

  public Optional<SnapshotSink> findSnapshots(AssetLayout layout) {
    return findSink(layout).filter(SnapshotSink.class::isInstance).map(SnapshotSink.class::cast);
  }

  /** Whether this worker has the settings that an asset needs, as far as it can tell. */
  public boolean reaches(AssetLayout layout) {
    return new WorkerSinkEnvironment(connections).isSetUpFor(layout)
        && findSink(layout).map(sink -> sink.isReachable(layout)).orElse(true);
  }

  /** As {@link #reaches}, and the sink is on the classpath and any local folder exists. */
  public boolean has(AssetLayout layout) {
    return findSink(layout).isPresent()
        && reaches(layout)
        && (!layout.isLocalFolder() || Files.isDirectory(Path.of(layout.location())));
  }

  public Sink sink(AssetLayout layout) {
    return findSink(layout).orElseThrow(() -> missingSink(layout));
  }

  /** The sink of a layout that {@linkplain AssetLayout#isInPlace is in place}. */
  public InPlaceSink inPlaceSink(AssetLayout layout) {
    return (InPlaceSink) sink(layout);
  }

  /** The sink of a layout whose mode is an append or a merge. */
  public IncrementalSink incrementalSink(AssetLayout layout) {
    return (IncrementalSink) sink(layout);
  }

  /** What to add to the classpath for a layout's sink, in a message. */
  public static String jarOf(AssetLayout layout) {
    if (layout.customSink().isPresent()) {
      return "the jar of the sink " + layout.sink();
    }
    return layout.needsSpark() ? "pipeline-spark" : "pipeline-boundary-core";
  }

  private PipelineException missingSink(AssetLayout layout) {
    return layout.customSink().isEmpty()
        ? ServiceLookup.missing("stage " + layout.asset(), jarOf(layout))
        : PipelineException.invalid(
            "Cannot use %s: the sink %s is not installed here, only: %s. Add its jar to the classpath; in a fat jar, merge META-INF/services."
                .formatted(
                    layout.asset(),
                    layout.sink(),
                    sinks.isEmpty() ? "none" : String.join(", ", sinks.keySet())));
  }

  public static TableCatalog catalog(AssetLayout layout) {
    return ServiceLookup.require(
        TableCatalog.class, "register the table of " + layout.asset(), "pipeline-spark");
  }
}
