package dev.penstock.runtime.store;

import java.util.List;
import java.util.Optional;

/** An asset with everything upstream of it, or with everything downstream. */
public interface AssetGraph {
  /**
   * One asset, which may be known only as an input; or a dataset that other producers have
   * reported. The name of such a dataset, and of such a producer's job, has a slash, which no
   * asset's or pipeline's has.
   */
  interface Node {
    String asset();

    /** The status of the asset's latest partition. */
    AssetStatus status();

    /** Its pipeline; or, where it has none, another producer's job that writes it. */
    Optional<String> producer();

    /** Its producer's owner. */
    Optional<String> owner();

    List<AssetConsumer> consumers();

    /**
     * In an impact, its current partitions that are the given ones or were made from them, oldest
     * first. Empty in a lineage.
     */
    List<AssetStatus> partitions();
  }

  /** A pipeline, or another producer's job, makes one asset from another, or from itself. */
  interface Edge {
    String from();

    String to();

    /** The pipeline, or that job. */
    String producer();
  }

  /**
   * Each node once: first the asset that was asked about, and each other after those that lead to
   * it.
   */
  List<Node> nodes();

  List<Edge> edges();
}
