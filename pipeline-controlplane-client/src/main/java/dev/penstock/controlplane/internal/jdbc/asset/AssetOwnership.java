package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.IdListStatements;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An asset has one producer and one layout, and no location lies within another. */
public final class AssetOwnership {
  private static final String REDECLARE =
      """
      UPDATE pipeline_asset SET layout = :layout
      WHERE asset = :asset AND NOT location_fixed AND partitioning_fixed = :partitioningFixed
      """;
  private static final String FIX =
      """
      UPDATE pipeline_asset
      SET layout = :layout, partitioning_fixed = TRUE, location_fixed = location_fixed OR :fenced,
        place = CASE WHEN :fenced THEN :place ELSE place END,
        definition_digest = :digest, reported_at = :reportedAt
      WHERE asset = :asset
      """;
  private static final String RETAIN =
      """
      UPDATE pipeline_asset SET retain_versions = :versions, retain_micros = :micros
      WHERE asset = :asset AND producer = :producer
        AND (retain_versions <> :versions OR retain_micros <> :micros)
      RETURNING partitioning_fixed
      """;

  /** Takes the places that could hold this one, and then the range of those that it could hold. */
  private static final String NEIGHBOURS =
      "SELECT * FROM pipeline_asset WHERE place IN (%s) OR (place >= :below AND place < :beyond) ORDER BY asset";

  private AssetOwnership() {}

  /**
   * Takes the outputs for the launching pipeline. The decision checks all of this again, under
   * locks.
   *
   * @throws PipelineException if the pipeline could not publish one
   */
  public static void declare(StoreTx tx, LaunchCommand launch) {
    // In one order, since adding a row waits for another transaction that is adding it.
    launch.layouts().stream()
        .sorted(Comparator.comparing(AssetLayout::asset))
        .forEach(layout -> declare(tx, launch, layout));
  }

  private static void declare(StoreTx tx, LaunchCommand launch, AssetLayout layout) {
    String pipelineId = launch.definition().pipelineId();
    AssetRow asset =
        AssetRow.find(tx, layout.asset())
            .orElseGet(() -> AssetRow.add(tx, Optional.of(pipelineId), layout));
    Optional<String> objection =
        objection(asset, pipelineId, layout)
            .or(() -> overlap(layout, launch.layouts()))
            .or(
                () ->
                    isSettled(asset, layout)
                        ? Optional.empty()
                        : overlap(layout, neighbours(tx, layout)));
    if (objection.isPresent()) {
      throw PipelineException.invalid(objection.get());
    }
    if (!asset.layout().equals(layout)
        && tx.update(REDECLARE)
                .bind("layout", JsonCodec.write(layout))
                .bind("asset", layout.asset())
                .bind("partitioningFixed", asset.partitioningFixed())
                .execute()
            == 1) {
      AssetNameIndex.index(tx, layout, asset.reportedAt());
    }
  }

  /**
   * Checks a definition that no worker has launched, so that its locations are not known.
   *
   * @param take whether to make its pipeline the producer of the outputs that are new
   * @throws PipelineException if the pipeline could not publish one
   */
  public static void reserve(StoreTx tx, PipelineSpec definition, boolean take) {
    String pipelineId = definition.pipelineId();
    for (OutputSpec output :
        definition.outputs().stream().sorted(Comparator.comparing(OutputSpec::asset)).toList()) {
      AssetLayout layout = AssetLayout.unplaced(output.asset(), output.partitionKey(), definition.timeline());
      Optional<String> objection =
          AssetRow.find(tx, output.asset())
              .or(
                  () ->
                      take
                          ? Optional.of(AssetRow.add(tx, Optional.of(pipelineId), layout))
                          : Optional.empty())
              .flatMap(asset -> objectionAnywhere(asset, pipelineId, layout));
      if (objection.isPresent()) {
        throw PipelineException.invalid(objection.get());
      }
    }
  }

  /** Why a run may not publish to an asset that the caller has locked. */
  public static Optional<String> objection(StoreTx tx, String pipelineId, AssetLayout layout, boolean fenced) {
    AssetRow asset = AssetRow.find(tx, layout.asset()).orElseThrow();
    Optional<String> objection = objection(asset, pipelineId, layout);
    if (objection.isEmpty() && asset.locationFixed() && !fenced) {
      return Optional.of(
          "Cannot record %s as written by the job itself: its readers are shown %s. Stage it, or use a new asset name."
              .formatted(layout.asset(), layout.location()));
    }
    if (objection.isPresent() || asset.locationFixed() || !fenced) {
      return objection;
    }
    tx.lock("store", List.of("locations"));
    return overlap(layout, neighbours(tx, layout));
  }

  /**
   * Records a publication's layout for good, and its definition until the next.
   *
   * @param reported its latest version, unless a sink has published that
   */
  public static void fix(
      StoreTx tx,
      AssetLayout layout,
      Optional<GateSubmission.SubmittedVersion> reported,
      Optional<String> definitionDigest) {
    boolean fenced = reported.isEmpty();
    Optional<String> reportedAt = reported.map(AssetOwnership::folderOf);
    AssetRow asset = AssetRow.find(tx, layout.asset()).orElseThrow();
    if (asset.partitioningFixed()
        && (asset.locationFixed() || !fenced)
        && asset.reportedAt().equals(reportedAt)
        && asset.layout().equals(layout)
        && asset.definitionDigest().equals(definitionDigest)) {
      return;
    }
    tx.update(FIX)
        .bind("place", layout.place())
        .bind("digest", definitionDigest)
        .bind("asset", layout.asset())
        .bind("layout", JsonCodec.write(layout))
        .bind("fenced", fenced)
        .bind("reportedAt", reportedAt)
        .send();
    AssetNameIndex.index(tx, layout, reportedAt);
  }

  /** Retention follows the latest launch, and not the definition that some older run keeps. */
  public static void retain(StoreTx tx, PipelineSpec launched) {
    launched.outputs().stream()
        .sorted(Comparator.comparing(OutputSpec::asset))
        .forEach(output -> retain(tx, launched.pipelineId(), output));
  }

  private static void retain(StoreTx tx, String pipelineId, OutputSpec output) {
    OutputSpec.RetentionSpec retention = output.retention();
    if (AssetRow.find(tx, output.asset())
        .filter(
            asset ->
                asset.retainVersions() != retention.versions()
                    || asset.retainMicros() != EpochMicros.of(retention.time()))
        .isEmpty()) {
      return;
    }
    Optional<Boolean> published =
        tx.query(RETAIN)
            .bind("asset", output.asset())
            .bind("producer", pipelineId)
            .bind("versions", retention.versions())
            .bind("micros", EpochMicros.of(retention.time()))
            .mapTo(Boolean.class)
            .findOne();
    if (published.orElse(false)) {
      AuditTrail.change(
          tx,
          "asset.retained",
          output.asset(),
          SafeText.count(retention.versions(), "version") + ", or for " + retention.time());
    }
  }

  public static String partitioning(AssetLayout layout) {
    return layout
        .partitionKey()
        .map(key -> "partitioned by " + key + " into " + layout.timeline())
        .orElse("unpartitioned");
  }

  private static Optional<String> objectionAnywhere(
      AssetRow asset, String pipelineId, AssetLayout layout) {
    String cannot = "Cannot publish " + asset.name() + " from " + pipelineId + ": ";
    AssetLayout kept = asset.layout();
    if (!asset.producer().equals(Optional.of(pipelineId))) {
      return Optional.of(
          "%sit is %s. To hand it over: pipeline assets transfer %s --to %s --reason TEXT"
              .formatted(
                  cannot,
                  asset.producer().map(id -> "produced by " + id).orElse("recorded from outside"),
                  asset.name(),
                  pipelineId));
    }
    if (asset.partitioningFixed() && !partitioning(kept).equals(partitioning(layout))) {
      return Optional.of(
          "%sit was first published %s, and is now %s. Change it back, or use a new asset name."
              .formatted(cannot, partitioning(kept), partitioning(layout)));
    }
    return Optional.empty();
  }

  private static Optional<String> objection(AssetRow asset, String pipelineId, AssetLayout layout) {
    return objectionAnywhere(asset, pipelineId, layout)
        .or(() -> objectionToPlace(asset, pipelineId, layout));
  }

  private static Optional<String> objectionToPlace(
      AssetRow asset, String pipelineId, AssetLayout layout) {
    String cannot = "Cannot publish " + asset.name() + " from " + pipelineId + ": ";
    AssetLayout kept = asset.layout();
    if (asset.locationFixed() && !kept.place().equals(layout.place())) {
      return Optional.of(
          "%sit was first published in %s, and is now in %s. Set its location to the first, or use a new asset name."
              .formatted(cannot, kept.place(), layout.place()));
    }
    if (asset.locationFixed() && !mode(kept).equals(mode(layout))) {
      return Optional.of(
          "%sit was first published with mode %s, and now has %s. Change it back, or use a new asset name."
              .formatted(cannot, mode(kept), mode(layout)));
    }
    return Optional.empty();
  }

  /** Whether its place is its own for good, or is one that its job does not use. */
  private static boolean isSettled(AssetRow asset, AssetLayout layout) {
    return asset.locationFixed() || (asset.partitioningFixed() && asset.layout().equals(layout));
  }

  private static List<AssetLayout> neighbours(StoreTx tx, AssetLayout layout) {
    String place = layout.place();
    List<String> above = new ArrayList<>();
    for (int end = place.length(); end >= 0; end = place.lastIndexOf('/', end - 1)) {
      above.add(place.substring(0, end));
    }
    // In the order of bytes, 0 follows the slash.
    return IdListStatements.query(tx, NEIGHBOURS, above)
        .bind("below", place + "/")
        .bind("beyond", place + "0")
        .map(row -> AssetRow.read(row).layout())
        .list();
  }

  private static Optional<String> overlap(AssetLayout layout, List<AssetLayout> others) {
    return others.stream()
        .filter(other -> !other.asset().equals(layout.asset()))
        .filter(other -> contains(layout, other) || contains(other, layout))
        .findFirst()
        .map(
            other ->
                "Cannot publish %s in %s: that overlaps %s, where %s is. Give each asset a place of its own."
                    .formatted(layout.asset(), layout.place(), other.place(), other.asset()));
  }

  private static boolean contains(AssetLayout outer, AssetLayout inner) {
    return (inner.place() + "/").startsWith(outer.place() + "/");
  }

  private static String mode(AssetLayout layout) {
    return layout
        .table()
        .map(OutputSpec.TableSpec::mode)
        .orElse(WriteMode.REPLACE)
        .name()
        .toLowerCase(Locale.ROOT);
  }

  private static String folderOf(GateSubmission.SubmittedVersion version) {
    String partition = version.slot().partitionName();
    int at = partition.isEmpty() ? -1 : version.storageRef().indexOf("/" + partition);
    return at < 0 ? version.storageRef() : version.storageRef().substring(0, at);
  }
}
