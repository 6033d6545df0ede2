package dev.penstock.runtime.store;

/** Someone who reads an asset. */
public interface AssetConsumer {
  /** How the store knows of it. Later versions may add values. */
  enum Kind {
    REGISTERED,
    /** Its definition has the asset as an input. */
    PIPELINE,
    /** Another producer's job, by the OpenLineage events that a server was sent. */
    JOB
  }

  String name();

  Kind kind();

  /** Whom to tell; a pipeline's owner, or the name of the token that reported a job. */
  String contact();
}
