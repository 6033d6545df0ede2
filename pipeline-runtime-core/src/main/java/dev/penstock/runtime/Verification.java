package dev.penstock.runtime;

import java.util.List;
import java.util.Optional;

/** What {@link PipelineRuntime#verify} found. */
public interface Verification {
  /** Each partition that is published, or that the location shows, in the order of their names. */
  List<Version> versions();

  /** What could not be compared, and why, for people. */
  List<String> warnings();

  /** Whether every partition was compared with something, and none is damaged. */
  default boolean isWhole() {
    return exitCode() == ExitCode.OK;
  }

  /**
   * {@link ExitCode#BLOCKED} if anything is damaged, or else {@link ExitCode#FAILED} if a partition
   * is unfenced, so that nothing is known of it.
   */
  default ExitCode exitCode() {
    if (versions().stream().anyMatch(version -> !version.damage().isEmpty())) {
      return ExitCode.BLOCKED;
    }
    return versions().stream().anyMatch(version -> version.basis() == Basis.NONE)
        ? ExitCode.FAILED
        : ExitCode.OK;
  }

  /** What readers get for one partition. */
  interface Version extends AssetPartition {
    /** The id of the current version; empty if the store has published nothing there. */
    Optional<String> version();

    /** What it was compared with. */
    Basis basis();

    /** A clause for each difference, such as "part-1.csv has changed"; none if it is whole. */
    List<String> damage();
  }

  /** What a version can be compared with. Each but the last includes its marker. */
  enum Basis {
    /** The name, size and digest of each file. */
    MANIFEST,
    /** The names and sizes of its files and the time of the last write, as format 1 kept them. */
    SIZES,
    /** An Iceberg snapshot, and the sizes of its files. */
    SNAPSHOT,
    /** Its marker alone, as for a PostgreSQL table, which keeps no versions. */
    MARKER,
    /** Nothing, since it was written in place and merely reported. */
    NONE
  }
}
