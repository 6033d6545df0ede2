package dev.penstock.runtime.store;

import dev.penstock.runtime.definition.Definition;
import java.time.Instant;
import java.util.List;

/** One revision of a pipeline that a store was given. */
public interface Deployment {
  /**
   * The definition, with its contracts and the folder it was read from. Another store can deploy
   * it.
   */
  Definition definition();

  /** The number of this revision of the pipeline, from 1. */
  int revision();

  /** As {@link RunRecord#definitionDigest()}. */
  String definitionDigest();

  /** The version of the policy that {@link #decisions()} come from; 0 for the defaults. */
  int policyVersion();

  List<PolicyDecision> decisions();

  String deployedBy();

  Instant deployedAt();
}
