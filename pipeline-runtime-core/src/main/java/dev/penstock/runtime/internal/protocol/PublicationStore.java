package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The calls by which any process keeps sinks in step with the store, and clears up after a crash.
 */
public interface PublicationStore {
  /** Ends every attempt whose lease has run out, and returns their runs. */
  List<StoredRun> endExpiredAttempts();

  /** The ids of the runs that are PUBLISHING. */
  List<String> publishing();

  /** What a run has to apply; empty unless it is PUBLISHING. */
  Optional<UnappliedPublication> pending(String runId);

  /** What a run that is BLOCKED or PUBLISHING holds back; empty for any other. */
  Optional<HeldOutput> held(String runId);

  /** The tables of a claimed increment that have taken in newer data than its own. */
  List<String> outOfOrder(String runId, boolean movesCursor);

  /** The store's copy of a table's checkpoint. */
  Optional<String> checkpoint(String asset);

  /** Updates the store's copy of a checkpoint from the table; false if nothing changed. */
  boolean align(String asset, TableProgress progress);

  /**
   * An id that tells this store from its copies, which share its own. It may change at a restart.
   */
  String copyId();

  /** Records that the sink holds a pending publication, or that approved folders are whole. */
  StoredRun confirm(String runId);

  /** Records that the sink has marked a pending publication void. */
  StoredRun abandon(String runId, StoredFailure cause);

  /** The layout of every asset that a pipeline produces. */
  List<AssetLayout> layouts();

  /** The layouts of the assets that have {@link #dirtySlots}. */
  List<AssetLayout> dirtyLayouts();

  /** The asset's slots whose sink may not show the current version. */
  List<AssetSlot> dirtySlots(String asset);

  /** What the sink should show for a slot; empty if it has published nothing there. */
  Optional<SlotPointer> pointer(AssetSlot slot);

  /** The {@link #pointer} of each of an asset's slots that has one. */
  List<SlotPointer> pointers(String asset);

  /** A version as it was sealed, for {@link Sink#findDamage}. */
  Optional<Sink.Sealed> sealed(AssetSlot slot, String versionId);

  /**
   * Invalidates a version that changed before it was shown; false unless it is current and unshown.
   */
  boolean damaged(AssetSlot slot, String versionId, String why);

  /** The layout of an asset that a sink has published. */
  Optional<AssetLayout> layout(String asset);

  /** The locations that an asset's job has reported for more than one partition. */
  List<String> sharedLocations(String asset);

  /**
   * How the text files of pinned versions of one asset are read, by the names of their partitions.
   * A version that no sink has published is left out.
   */
  Map<String, TextFileFormat> readings(List<PinnedInput> pins);

  /** The sources from which to learn an asset's columns, if a run has pinned none of it. */
  ColumnSources columnSources(String asset);

  /** Whether this store made the publication that a marker names. */
  boolean knows(AssetSlot slot, Sink.Marker marker);

  /** Records that the sink shows this generation; false if the slot has moved on since. */
  boolean shown(AssetSlot slot, long generation);

  /** The state of each attempt's staged output, by its id. Unknown attempts are left out. */
  Map<String, StagingState> standings(Set<String> attemptIds);

  /**
   * Retires the versions that nothing needs any more, and lists all retired ones not yet deleted.
   */
  List<RetiredVersion> retire(String asset);

  /** Records that a retired version's files are gone; false if that was known. */
  boolean deleted(RetiredVersion version);

  /** The versions of a table whose snapshots neither retention nor any run needs, now or later. */
  Set<String> unneededSnapshots(String asset);

  /** Records that a table has given up the snapshots of these versions; false if there are none. */
  boolean released(String asset, Set<String> versions);

  /**
   * Where an asset is, even if this store has yet to publish it.
   *
   * @throws PipelineException if that is not known, or the partition cannot be one of the asset's
   */
  AssetLayout adoptable(String asset, Optional<Partition> partition);

  /** The last generation of each of an asset's slots that has had any, by its partition's name. */
  Map<String, Long> generations(String asset);

  /** Adopts what a sink shows, and returns the new markers to write there. */
  List<MarkerTakeover.MarkerUpdate> adopt(MarkerTakeover takeover);

  /** Audits that the caller had to refuse an adoption; false if that was just recorded. */
  boolean adoptionRefused(String asset, String why);

  /** What an attempt's output is still needed for. */
  enum StagingState {
    /** The attempt is running. */
    LIVE,
    /** It is blocked, or waits to be applied. */
    HELD,
    /** Its publication has ended, one way or another. */
    DONE,
    /** It never got to the gate, and never will. */
    DEAD
  }

  /**
   * The sources of an asset's columns.
   *
   * @param newest the current version that was published last
   * @param contract the contract of the output that produces the asset
   */
  record ColumnSources(
      Optional<PinnedInput> newest,
      Optional<ContractText> contract,
      Optional<String> partitionKey,
      Optional<Grain> grain) {}

  /** A slot's current version; it is {@code dirty} until the sink is known to show it. */
  record SlotPointer(AssetSlot slot, Sink.Marker marker, boolean dirty) {}

  /**
   * The sealed output of a run that has waited.
   *
   * @param waived the checks that its approval covers; none if it passed the gate
   * @param readAgain whether later increments have published its rows, so that it never will be
   * @param outOfOrder see {@link #outOfOrder}
   */
  record HeldOutput(
      PipelineSpec definition,
      List<Sink.Sealed> versions,
      List<String> waived,
      boolean readAgain,
      List<String> outOfOrder) {}

  /**
   * What a table says of its increments.
   *
   * @param storeHad the store's {@link #checkpoint}, as it was before the table was read
   */
  record TableProgress(
      Optional<String> storeHad, Optional<String> checkpoint, Optional<Sink.Marker> marker) {}

  /** A version that no run can pin any more. */
  record RetiredVersion(AssetSlot slot, String version) {}
}
