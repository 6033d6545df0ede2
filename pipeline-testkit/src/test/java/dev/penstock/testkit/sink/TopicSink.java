package dev.penstock.testkit.sink;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A sink of a shape that none of Penstock's own has: it stages files, and can only append their
 * lines to a topic, which is kept in memory.
 */
record TopicSink(SinkEnvironment environment) implements IncrementalSink {
  private static final Map<Path, TopicState> TOPICS = new ConcurrentHashMap<>();

  static final class TopicState {
    final List<String> lines = new ArrayList<>();
    final Map<String, List<String>> staged = new ConcurrentHashMap<>();
    final Map<AssetSlot, Marker> markers = new ConcurrentHashMap<>();
    final Set<AssetSlot> voided = ConcurrentHashMap.newKeySet();
    Optional<String> owner = Optional.empty();
    Optional<String> checkpoint = Optional.of("");
  }

  static TopicState topic(Path folder) {
    return TOPICS.computeIfAbsent(folder, unused -> new TopicState());
  }

  @Override
  public String stage(Destination destination, String version) throws IOException {
    topic(destination).staged.putIfAbsent(version, List.of());
    return Files.createDirectories(folder(destination).resolve(version)).toString();
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean writerMayBeAlive)
      throws IOException {
    Path file = folder(destination).resolve(version).resolve("rows.csv");
    List<String> lines = Files.readAllLines(file);
    topic(destination).staged.replace(version, lines.subList(1, lines.size()));
    return List.of(
        new Sealed(
            slots.get(0),
            file.toString(),
            new TreeMap<>(Map.of("rows.csv", Files.size(file))),
            Optional.empty(),
            Files.readString(file)));
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    return new DataLocation.LocalPath(Path.of(sealed.storageRef()));
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    return Files.readString(Path.of(sealed.storageRef())).equals(sealed.fingerprint())
        ? List.of()
        : List.of("rows.csv has changed");
  }

  @Override
  public Outcome apply(List<PendingChange> changes) throws SinkException {
    if (environment.variable("SPOOL").endsWith("revoked")) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "rejected " + environment.variable("SPOOL"));
    }
    return end(changes.get(0), Outcome.APPLIED);
  }

  @Override
  public Outcome abandon(List<PendingChange> changes) {
    return end(changes.get(0), Outcome.VOID);
  }

  private Outcome end(PendingChange change, Outcome outcome) {
    TopicState topic = topic(change.destination());
    synchronized (topic) {
      Optional<Outcome> earlier = change.earlierOutcome(topic.markers, topic.voided::contains);
      if (earlier.isPresent()) {
        return earlier.get();
      }
      if (outcome == Outcome.APPLIED) {
        topic.lines.addAll(topic.staged.get(change.version()));
        topic.checkpoint = change.checkpoint();
        topic.voided.clear();
      } else {
        topic.voided.addAll(change.markers().keySet());
      }
      topic.markers.putAll(change.markers());
      return outcome;
    }
  }

  @Override
  public void swapMarkers(Destination destination, List<MarkerSwap> swaps) {
    swaps.forEach(
        swap -> topic(destination).markers.replace(swap.slot(), swap.found(), swap.next()));
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots) {
    return Map.copyOf(topic(destination).markers);
  }

  @Override
  public Set<String> markedPartitions(Destination destination) {
    return Set.of("");
  }

  @Override
  public Set<AssetSlot> voidSlots(Destination destination, List<AssetSlot> slots) {
    return Set.copyOf(topic(destination).voided);
  }

  @Override
  public Optional<String> owner(Destination destination) {
    return topic(destination).owner;
  }

  @Override
  public void setOwner(Destination destination, String owner) {
    topic(destination).owner = Optional.of(owner);
  }

  @Override
  public Set<String> stagedVersions(Destination destination) {
    return Set.copyOf(topic(destination).staged.keySet());
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    Files.deleteIfExists(folder(destination).resolve(version).resolve("rows.csv"));
    topic(destination).staged.remove(version);
  }

  @Override
  public Optional<String> checkpoint(Destination destination) {
    return topic(destination).checkpoint;
  }

  /** A topic has no keys for an append to repeat. */
  @Override
  public List<CheckResult> findConflicts(
      Destination destination, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder) {
    return List.of();
  }

  private TopicState topic(Destination destination) {
    return topic(folder(destination));
  }

  private Path folder(Destination destination) {
    return Path.of(environment.variable("SPOOL"), destination.location());
  }
}
