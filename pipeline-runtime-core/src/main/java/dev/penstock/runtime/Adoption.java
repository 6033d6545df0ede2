package dev.penstock.runtime;

import java.util.List;

/** What {@link PipelineRuntime#adopt} took over, or would. */
public interface Adoption {
  /**
   * The adopted versions, in the order of their partitions; none if the store knew every marker.
   */
  List<Version> versions();

  /** What the store cannot know of them, and what to do about it, for people. */
  List<String> warnings();

  /** What one slot's marker named. */
  interface Version extends AssetPartition {
    /** The id that the marker gave it. */
    String version();

    /** The store that published it: this one's own id after a restore. */
    String adoptedFrom();

    /** Whether the marker names a publication that was given up, which does not become current. */
    boolean isVoid();
  }
}
