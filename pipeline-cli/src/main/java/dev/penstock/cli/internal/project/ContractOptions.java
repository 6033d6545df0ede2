package dev.penstock.cli.internal.project;

import dev.penstock.cli.internal.quality.DataFileOptions;
import dev.penstock.runtime.PipelineException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which the {@code add-} commands are given an output's contract. */
final class ContractOptions {
  @Option(names = "--contract", paramLabel = "FILE", description = "Use this contract.")
  private @Nullable Path contract;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Draft a contract from this data: a file, or a folder of them.")
  private @Nullable Path sample;

  @Option(
      names = "--from-format",
      paramLabel = "NAME",
      description = "csv, jsonl or parquet, where that file's name does not say.")
  private Optional<String> format = Optional.empty();

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A spelling of null in the output and that data, such as NA.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of the output and that data, such as windows-1252. Default: UTF-8.")
  private Optional<String> encoding = Optional.empty();

  TextOptions text() {
    return new TextOptions(nulls, encoding);
  }

  Optional<ContractSource> source() {
    if (contract != null && sample != null) {
      throw PipelineException.invalid(
          "Cannot use both --contract and --from: an output has one contract. Leave one out.");
    }
    if (sample == null && format.isPresent()) {
      throw PipelineException.invalid(
          "Cannot use --from-format: there is no data to read. Name it with --from.");
    }
    Path data = sample;
    return data == null
        ? Optional.ofNullable(contract).map(ContractSource.ExistingContract::new)
        : Optional.of(
            new ContractSource.InferredContract(
                (asset, text) ->
                    DataFileOptions.draftContract(
                        asset, data, format, text.nulls(), text.encoding())));
  }
}
