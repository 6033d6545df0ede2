package dev.penstock.runtime.store;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The assets in a store. A method that reads or changes an asset's state, consumers, graph or
 * explanation throws a {@link PipelineException} if the asset is unknown, or can have no such
 * partition.
 */
public interface Assets {
  /** Every asset, by name. */
  List<Asset> list();

  /** Empty if the store knows no asset of that name. */
  Optional<Asset> find(String asset);

  /** The version that readers get, for an unpartitioned asset. */
  Optional<Materialization> current(String asset);

  /** The version that readers get for a partition. */
  Optional<Materialization> current(String asset, Partition partition);

  /** The version that readers get of each partition, latest first; {@code limit} is 1 to 10,000. */
  List<Materialization> currentVersions(String asset, int limit);

  /** Versions of any partition, blocked and replaced ones too, newest first. */
  List<Materialization> history(String asset, int limit);

  /** As {@link #history(String, int)}, for one partition. */
  List<Materialization> history(String asset, Partition partition, int limit);

  /**
   * Records data that arrived from outside, as unfenced and ungated, so that runs can wait for it
   * and name it as their input. Recording what is already current changes nothing.
   *
   * @throws PipelineException if a pipeline produces the asset, or its partitions differ in kind
   */
  Materialization record(Arrival arrival);

  /**
   * Makes another pipeline the asset's producer. Safe to repeat.
   *
   * @throws PipelineException if the asset is unknown
   */
  Asset transfer(String asset, String pipelineId, String reason);

  /** The state of any partition, published or not. */
  AssetStatus status(String asset, Partition partition);

  /**
   * The states of what {@link #currentVersions} returns; at most one, for an unpartitioned asset.
   */
  List<AssetStatus> statuses(String asset, int limit);

  /**
   * Declares a partition's current version wrong. Readers keep it, but runs that need it wait, what
   * was made from it is stale, and launching its run again corrects it. An {@code append} or {@code
   * merge} table stays invalid until it is revalidated. Safe to repeat.
   *
   * @throws PipelineException if nothing is published there
   */
  AssetStatus invalidate(String asset, Partition partition, String reason);

  /** As {@link #invalidate}, for an unpartitioned asset or for every partition, oldest first. */
  List<AssetStatus> invalidateAll(String asset, String reason);

  /** Takes back the invalidation of a version that is still current. Safe to repeat. */
  AssetStatus revalidate(String asset, Partition partition, String reason);

  /** As {@link #revalidate}, for an unpartitioned asset or for every partition, oldest first. */
  List<AssetStatus> revalidateAll(String asset, String reason);

  /** Gives notice that an asset will go. It takes no new consumers. Safe to repeat. */
  Asset deprecate(String asset, String reason);

  /** Takes a deprecation back. Safe to repeat. */
  Asset reinstate(String asset, String reason);

  /** The registered consumers, and then the other pipelines that read the asset, each by name. */
  List<AssetConsumer> consumers(String asset);

  /**
   * Registers a reader that is no pipeline of this store, or changes its contact. Safe to repeat.
   *
   * @return whether that changed anything
   * @throws PipelineException if it is new, and the asset is deprecated
   */
  boolean addConsumer(String asset, String name, String contact);

  /** Returns whether it was registered. Safe to repeat. */
  boolean removeConsumer(String asset, String name);

  /** What an asset is made from, by deployed definitions and those that last published. */
  AssetGraph lineage(String asset);

  /** What is made from an asset, which may be an external input, down to the partitions. */
  AssetGraph impact(String asset);

  /** As {@link #impact(String)}, with just the partitions made from any version of this one. */
  AssetGraph impact(String asset, Partition partition);

  /**
   * The runs behind the partitions of {@link #impact(String)} that are stale through their inputs,
   * once each and in the order to refresh them: upstream first, then oldest first.
   */
  List<StaleRun> staleRuns(String asset);

  /** As {@link #staleRuns(String)}, at and downstream of one partition. */
  List<StaleRun> staleRuns(String asset, Partition partition);

  /**
   * Explains what readers had in a partition at some time, and how it came to be.
   *
   * @param partition empty for an unpartitioned asset, or for the latest partition at that time
   * @param asOf empty for now
   */
  Explanation explain(String asset, Optional<Partition> partition, Optional<Instant> asOf);
}
