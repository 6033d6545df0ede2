package dev.penstock.runtime.store;

import dev.penstock.runtime.AssetPartition;
import java.util.Optional;

/** The state of one partition at one moment, and the cause of it. */
public interface AssetStatus extends AssetPartition {
  AssetState state();

  /** Why it has that state, for people, in one short line. */
  String cause();

  /** Why it no longer matches its inputs, if it does not, even where another state comes first. */
  Optional<String> staleBecause();
}
