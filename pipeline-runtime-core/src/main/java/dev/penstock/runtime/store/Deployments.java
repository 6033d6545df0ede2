package dev.penstock.runtime.store;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import java.util.List;
import java.util.Optional;

/** The pipelines deployed to a store. One that is not deployed can run, but is not scheduled. */
public interface Deployments {
  /** The revision in force of each pipeline, in the order of their ids. */
  List<Deployment> list();

  /** The revision in force; empty if the pipeline is not deployed. */
  Optional<Deployment> find(String pipelineId);

  /** The newest revisions first; {@code limit} is from 1 to 10,000. */
  List<Deployment> history(String pipelineId, int limit);

  /**
   * Says what policy makes of deploying these, and changes nothing.
   *
   * @throws PipelineException where {@link #deploy} would refuse
   */
  List<PolicyDecision> validate(List<Definition> definitions);

  /** One line for each difference from the deployed definition. The folder plays no part. */
  List<String> diff(Definition definition);

  /**
   * Deploys all of them or none. One that is in force already keeps its revision.
   *
   * @throws PipelineException if policy refuses one, an output has another producer, or they make a
   *     cycle; with {@link ExitCode#WAITING} if one needs an approval, which has then been asked
   *     for
   */
  List<Deployment> deploy(List<Definition> definitions);

  /**
   * Stops scheduling a pipeline. Its runs, assets and revisions stay. Safe to repeat.
   *
   * @throws PipelineException if it was never deployed, or policy refuses
   */
  void undeploy(String pipelineId, String reason);
}
