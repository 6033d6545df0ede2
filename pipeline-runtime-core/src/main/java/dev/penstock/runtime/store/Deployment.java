package dev.penstock.runtime.store;

import dev.penstock.runtime.definition.Definition;
import java.time.Instant;
import java.util.List;

/** One revision of a pipeline that a store was given. */
public interface Deployment {
  /** With its contracts, and the folder that it was read from. Another store can deploy it. */
  Definition definition();

  /** From 1. */
  int revision();

  /** As {@link RunRecord#definitionDigest()}. */
  String definitionDigest();

  /** The version of the policy that {@link #decisions()} come from; 0 for the defaults. */
  int policyVersion();

  List<PolicyDecision> decisions();

  String deployedBy();

  Instant deployedAt();
}
