package dev.penstock.runtime.store;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import java.util.List;
import java.util.Optional;

/** The assets in a store. */
public interface Assets {
  /** Every asset, by name. */
  List<Asset> list();

  Optional<Asset> find(String asset);

  /** The version that readers get, for an unpartitioned asset. */
  Optional<Materialization> current(String asset);

  /** The version that readers get for a partition. */
  Optional<Materialization> current(String asset, Partition partition);

  /** The version that readers get of each partition, latest first; {@code limit} is 1 to 10,000. */
  List<Materialization> partitions(String asset, int limit);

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
}
