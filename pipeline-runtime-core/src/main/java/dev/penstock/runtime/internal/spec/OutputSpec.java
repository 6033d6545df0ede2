package dev.penstock.runtime.internal.spec;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One declared output.
 *
 * @param location a folder, or a table's name
 * @param lastPartitions how many partitions a run replaces at least, or 0 for just its interval's
 * @param encoding of the text files that have no byte order mark; empty for UTF-8
 * @param checkedElsewhere the engines whose custom rules are left to them
 */
public record OutputSpec(
    String asset,
    String sink,
    Optional<String> location,
    Optional<TableSpec> table,
    Optional<String> partitionKey,
    int lastPartitions,
    Optional<ContractText> contract,
    Optional<String> format,
    @JsonInclude(NON_ABSENT) Optional<String> encoding,
    List<String> nullValues,
    List<String> checkedElsewhere,
    RetentionSpec retention,
    Optional<String> registerTable,
    @JsonInclude(NON_ABSENT) Optional<List<CheckSpec>> checks,
    @JsonInclude(NON_ABSENT) Optional<CustomSinkSpec> customSink,
    @JsonInclude(NON_ABSENT) Optional<StreamSpec.StreamedOutput> streamed) {

  /** Whether it is a Kafka topic, whose name is the {@code location}. */
  public boolean isTopic() {
    return streamed.flatMap(StreamSpec.StreamedOutput::topic).isPresent();
  }

  /** The asset's name in the definition, also in a backfill that writes to a copy of it. */
  public String declaredAsset() {
    return BackfillIsolation.declared(asset);
  }

  /** The items of {@code checks}. */
  public List<CheckSpec> customChecks() {
    return checks.orElse(List.of());
  }

  /** The contract as a check of its provider, if there is one, and then the custom checks. */
  public List<CheckSpec> allChecks() {
    return Stream.concat(
            contract.stream().map(it -> it.asCheck(checkedElsewhere)), customChecks().stream())
        .toList();
  }

  /** Whether the gate expects results for it. */
  public boolean hasChecks() {
    return contract.isPresent() || checks.isPresent();
  }

  /** The connection of a JDBC table or a topic; empty for any other output. */
  public Optional<String> connection() {
    return table.map(TableSpec::connection).filter(name -> !name.isEmpty());
  }

  /**
   * What the job writes to. A default output whose location resolves to a URI stages in a Hadoop
   * folder instead.
   */
  public StagingKind staging() {
    return customSink.orElseGet(() -> CustomSinkSpec.ofBuiltIn(sink)).staging();
  }

  /** The options of a custom sink, with their references unresolved. */
  public Map<String, String> options() {
    return customSink.map(CustomSinkSpec::options).orElse(Map.of());
  }

  /**
   * How a table is reached and changed.
   *
   * @param connection empty text unless the job stages in an SQL table
   * @param columns those that a job stages for a merge, where the definition names them
   * @param versionColumn in a merge, of two rows with one key the higher in this column stays
   * @param stagingRole a role besides the connection's that may fill the staging table
   */
  public record TableSpec(
      String connection,
      WriteMode mode,
      List<String> keys,
      @JsonInclude(NON_ABSENT) Optional<List<String>> columns,
      @JsonInclude(NON_ABSENT) Optional<String> versionColumn,
      @JsonInclude(NON_ABSENT) Optional<String> stagingRole) {
    public boolean isIncremental() {
      return mode != WriteMode.REPLACE;
    }
  }

  /**
   * A replaced version stays while it is among the newest {@code versions}, or for {@code time}.
   */
  public record RetentionSpec(int versions, Duration time) {}

  /** A copy of this output that goes to another place, and registers no table. */
  public OutputSpec movedTo(
      String newAsset, String newSink, Optional<String> newLocation, Optional<TableSpec> newTable) {
    return new OutputSpec(
        newAsset,
        newSink,
        newLocation,
        newTable,
        partitionKey,
        lastPartitions,
        contract,
        format,
        encoding,
        nullValues,
        checkedElsewhere,
        retention,
        Optional.empty(),
        checks,
        customSink.filter(unused -> newSink.equals(sink)),
        streamed);
  }
}
