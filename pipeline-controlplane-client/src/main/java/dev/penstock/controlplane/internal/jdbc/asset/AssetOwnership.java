package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Records who produces each asset and where, as far as {@link OwnershipRules} allow. */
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

  /** Finds the assets whose location could contain this one, and those that lie within it. */
  private static final String NEIGHBOURS =
      "SELECT * FROM pipeline_asset WHERE place IN (<ids>) OR (place >= :below AND place < :beyond) ORDER BY asset";

  private AssetOwnership() {}

  /**
   * Takes the outputs for the launching pipeline. The decision checks all of this again, under
   * locks.
   *
   * @param known the rows of those that exist, to which the new ones are added
   * @throws PipelineException if the pipeline could not publish one
   */
  public static void declare(StoreTx tx, LaunchCommand launch, Map<String, AssetRow> known) {
    // Adding a row waits for another transaction that is adding it, so a fixed order avoids
    // deadlocks.
    launch.layouts().stream()
        .sorted(Comparator.comparing(AssetLayout::asset))
        .forEach(layout -> declare(tx, launch, layout, known));
  }

  private static void declare(
      StoreTx tx, LaunchCommand launch, AssetLayout layout, Map<String, AssetRow> known) {
    String pipelineId = launch.definition().pipelineId();
    AssetRow asset =
        known.computeIfAbsent(
            layout.asset(), name -> AssetRepository.add(tx, Optional.of(pipelineId), layout));
    Optional<String> objection =
        OwnershipRules.objection(asset, pipelineId, layout)
            .or(() -> OwnershipRules.overlap(layout, launch.layouts()))
            .or(
                () ->
                    OwnershipRules.isSettled(asset, layout)
                        ? Optional.empty()
                        : OwnershipRules.overlap(layout, neighbours(tx, layout)));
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
      AssetLayout layout =
          AssetLayout.unplaced(output.asset(), output.partitionKey(), definition.timeline());
      Optional<String> objection =
          AssetRepository.find(tx, output.asset())
              .or(
                  () ->
                      take
                          ? Optional.of(AssetRepository.add(tx, Optional.of(pipelineId), layout))
                          : Optional.empty())
              .flatMap(asset -> OwnershipRules.objectionAnywhere(asset, pipelineId, layout));
      if (objection.isPresent()) {
        throw PipelineException.invalid(objection.get());
      }
    }
  }

  /** Says why a run may not publish to an asset that the caller has locked, if it may not. */
  public static Optional<String> objection(
      StoreTx tx, AssetRow asset, String pipelineId, AssetLayout layout, boolean fenced) {
    Optional<String> objection = OwnershipRules.objection(asset, pipelineId, layout);
    if (objection.isEmpty() && asset.locationFixed() && !fenced) {
      return Optional.of(
          "Cannot record %s as written by the job itself: its readers are shown %s. Stage it, or use a new asset name."
              .formatted(layout.asset(), layout.location()));
    }
    if (objection.isPresent() || asset.locationFixed() || !fenced) {
      return objection;
    }
    tx.lock("store", List.of("locations"));
    return OwnershipRules.overlap(layout, neighbours(tx, layout));
  }

  /**
   * Records a publication's layout for good, and its definition until the next.
   *
   * @param reported its latest version, unless a sink has published that
   */
  public static void fix(
      StoreTx tx,
      AssetRow asset,
      AssetLayout layout,
      Optional<GateSubmission.SubmittedVersion> reported,
      Optional<String> definitionDigest) {
    boolean fenced = reported.isEmpty();
    Optional<String> reportedAt = reported.map(AssetOwnership::folderOf);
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
        .execute();
    AssetNameIndex.index(tx, layout, reportedAt);
  }

  /** Retention follows the latest launch, and not the definition that some older run keeps. */
  public static void retain(StoreTx tx, PipelineSpec launched, Map<String, AssetRow> known) {
    launched.outputs().stream()
        .sorted(Comparator.comparing(OutputSpec::asset))
        .forEach(output -> retain(tx, launched.pipelineId(), output, known));
  }

  private static void retain(
      StoreTx tx, String pipelineId, OutputSpec output, Map<String, AssetRow> known) {
    OutputSpec.RetentionSpec retention = output.retention();
    if (Optional.ofNullable(known.get(output.asset()))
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

  private static List<AssetLayout> neighbours(StoreTx tx, AssetLayout layout) {
    String place = layout.place();
    List<String> above = new ArrayList<>();
    for (int end = place.length(); end >= 0; end = place.lastIndexOf('/', end - 1)) {
      above.add(place.substring(0, end));
    }
    // In the order of bytes, "0" follows "/", so the range holds everything below this location.
    return tx.query(NEIGHBOURS)
        .bindList("ids", above)
        .bind("below", place + "/")
        .bind("beyond", place + "0")
        .map((row, context) -> AssetRow.read(row).layout())
        .list();
  }

  private static String folderOf(GateSubmission.SubmittedVersion version) {
    String partition = version.slot().partitionName();
    int at = partition.isEmpty() ? -1 : version.storageRef().indexOf("/" + partition);
    return at < 0 ? version.storageRef() : version.storageRef().substring(0, at);
  }
}
