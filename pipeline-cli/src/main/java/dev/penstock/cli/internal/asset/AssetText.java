package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.model.asset.StoredAsset;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats assets, their versions and their consumers as text. */
final class AssetText {
  private AssetText() {}

  static String list(List<Asset> assets) {
    TextTable table =
        new TextTable("ASSET", "STATE", "PRODUCER", "LATEST", "ROWS", "GATE", "PUBLISHED");
    for (Asset asset : assets) {
      Optional<Materialization> latest = asset.latest();
      table.add(
          asset.name(),
          asset.state(),
          asset.producer(),
          latest.flatMap(Materialization::partition),
          latest.flatMap(Materialization::recordCount).filter(any -> !isStreamed(asset)),
          latest.map(AssetText::gate),
          latest.map(Materialization::createdAt));
    }
    return table.render("No assets.");
  }

  static String show(Asset asset, List<AssetConsumer> consumers) {
    StringBuilder text = new StringBuilder(asset.name() + ": " + asset.state());
    text.append("\n  Cause       ").append(asset.status().cause());
    text.append("\n  Producer    ").append(asset.producer().orElse("none; recorded from outside"));
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    asset
        .partitionKey()
        .ifPresent(key -> text.append("\n  Partitions  by " + key + ", " + timeline));
    links(asset).ifPresent(links -> text.append("\n  Read from   ").append(SafeText.line(links)));
    if (isStreamed(asset)) {
      asset
          .latest()
          .ifPresent(
              latest -> text.append("\n  Read from   ").append(SafeText.line(latest.storageRef())));
      asset
          .producer()
          .ifPresent(id -> text.append("\n  Steps       pipeline streams history ").append(id));
    }
    if (!consumers.isEmpty()) {
      text.append("\n\nConsumers\n").append(consumers(consumers));
    }
    return text.toString();
  }

  static String consumers(List<AssetConsumer> consumers) {
    TextTable table = new TextTable("NAME", "KIND", "CONTACT");
    consumers.forEach(each -> table.add(each.name(), each.kind(), each.contact()));
    return table.render("No consumers.");
  }

  /** Formats the tables of versions that are printed below {@link #show}. */
  static String versions(
      List<Materialization> published,
      Map<AssetSlot, AssetStatus> states,
      List<Materialization> history,
      int limit) {
    StringBuilder text = new StringBuilder("\n\nPublished\n");
    text.append(table(published, states).render("Nothing.", limit));
    String causes =
        published.stream()
            .flatMap(version -> Stream.ofNullable(states.get(AssetSlot.of(version))))
            .filter(
                status ->
                    status.state() != AssetState.FRESH && status.state() != AssetState.DEPRECATED)
            .flatMap(
                status ->
                    status.partition().map(one -> "\n" + one + "  " + status.cause()).stream())
            .collect(joining());
    if (!causes.isEmpty()) {
      text.append("\n\nCauses").append(causes);
    }
    List<Materialization> others = history.stream().filter(old -> !old.isCurrent()).toList();
    if (!others.isEmpty()) {
      text.append("\n\nOther recent versions\n").append(table(others, Map.of()).render(""));
    }
    return text.toString();
  }

  static String recorded(Materialization version) {
    return SafeText.line(
        "Recorded %s at %s as version %s (unfenced, ungated)."
            .formatted(AssetSlot.of(version), version.storageRef(), version.version()));
  }

  /** Returns the folder of links for outside readers. An asset at a URI has manifests instead. */
  static Optional<String> links(Asset asset) {
    return asset
        .location()
        .filter(location -> !LocationSyntax.isUri(location) && !isStreamed(asset))
        .map(location -> Path.of(location, "current").toString());
  }

  private static TextTable table(
      List<Materialization> versions, Map<AssetSlot, AssetStatus> states) {
    TextTable table =
        new TextTable("PARTITION", "STANDING", "ROWS", "GATE", "CREATED", "RUN", "WHERE");
    for (Materialization version : versions) {
      boolean replaced = version.publication() == Publication.PUBLISHED && !version.isCurrent();
      table.add(
          version.partition(),
          Optional.ofNullable(states.get(AssetSlot.of(version)))
              .map(status -> status.state().name())
              .orElse(replaced ? "REPLACED" : version.publication().name()),
          version.recordCount(),
          gate(version),
          version.createdAt(),
          version.runId(),
          where(version));
    }
    return table;
  }

  private static String where(Materialization version) {
    if (version.isDeleted()) {
      return "deleted";
    }
    return version.isFenced() && Path.of(version.storageRef()).isAbsolute()
        ? "versions/" + version.version()
        : version.storageRef();
  }

  private static String gate(Materialization version) {
    return version.isFenced() ? version.quality().name() : "unfenced, ungated";
  }

  /**
   * The versions of a streamed asset are its steps, none of which holds or replaces all its rows.
   */
  static boolean isStreamed(Asset asset) {
    return ((StoredAsset) asset).streamed();
  }
}
