package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.util.List;
import java.util.ServiceLoader;

/** Answers policy's questions about contracts; found with {@link ServiceLoader}. Thread-safe. */
public interface ContractFacts {
  static ContractFacts find() {
    return ServiceLookup.require(
        ContractFacts.class, "hold a contract against policy", "pipeline-quality-core");
  }

  /** Whether a rule that blocks compares the output with counts or totals that the job states. */
  boolean reconciles(OutputSpec output);

  /**
   * The changes that would break readers of the first output. Both outputs have a contract.
   *
   * @param withRules whether a rule that demands less counts, beside a change to a column
   */
  List<String> breakingChanges(OutputSpec before, OutputSpec after, boolean withRules);

  /**
   * The rules of an output's contract that allow no repeat at all in some of its top-level columns.
   */
  List<UniqueKey> uniqueKeys(OutputSpec output);

  /**
   * Reads the contracts of a stream, and returns warnings for their author.
   *
   * @throws PipelineException naming every blocking rule that a stream cannot judge
   */
  List<String> checkStream(PipelineSpec stream);
}
