package dev.penstock.runtime.store;

import dev.penstock.runtime.AssetPartition;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One version of one partition of an asset. Its run holds the inputs and code that made it. */
public interface Materialization extends AssetPartition {
  /** Its id, which all partitions that one attempt made have in common. */
  String version();

  /** Empty for data recorded from outside. */
  Optional<String> runId();

  /** What the gate decided for this partition. A published version may since have been replaced. */
  Publication publication();

  /** Whether it is the version that readers get. */
  boolean isCurrent();

  /** The version that it replaced. */
  Optional<String> supersedes();

  /** False if it was written in place by its job or from outside, and merely reported. */
  boolean isFenced();

  /** Where it is: a folder, a URI or a table name. */
  String storageRef();

  /** Whether its files have been given up to clean-up. */
  boolean isDeleted();

  /**
   * The size in bytes of each sealed file, by its name below {@link #storageRef()}. The store keeps
   * only {@link #fileCount()} and {@link #sizeBytes()}, so each call reads the names from there.
   *
   * @throws PipelineException if the files are deleted, if this machine cannot reach them, or if
   *     their number or total size is not what was sealed
   */
  Map<String, Long> files();

  /** How many files were sealed; 0 for a table. */
  long fileCount();

  /** The size of those files together. */
  long sizeBytes();

  /** Known where a contract was checked, or a count was reported. */
  Optional<Long> recordCount();

  QualityStatus quality();

  /** The results of its contract's rules, and those that its job emitted. */
  List<CheckResult> checks();

  /** The SHA-256 of the contract that it was checked against. */
  Optional<String> contractDigest();

  /** When the gate decided on it. */
  Instant createdAt();
}
