package dev.penstock.cli.internal.quality;

import dev.penstock.quality.Data;
import dev.penstock.quality.internal.draft.ContractInference;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.runtime.PipelineException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that tell a command how to read data files. */
public final class DataFileOptions {
  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "csv, jsonl or parquet, where the file's name does not say.")
  private Optional<String> format = Optional.empty();

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A spelling of null in text files, such as NA.")
  private List<String> nulls = new ArrayList<>();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of text files with no byte order mark, such as windows-1252. Default: UTF-8.")
  private Optional<String> encoding = Optional.empty();

  Data data(Path path) {
    Data data = related(path);
    return format.map(data::format).orElse(data);
  }

  /** Opens the data that a relationship points at, to which {@code --format} does not apply. */
  Data related(Path path) {
    Data data = Data.file(existing(path)).nullValues(nulls.toArray(String[]::new));
    return encoding.map(data::encoding).orElse(data);
  }

  String draftContract(String name, Path path) throws InterruptedException {
    return draftContract(name, path, format, nulls, encoding);
  }

  /** Returns the text of a contract that the data at {@code path} meets. */
  public static String draftContract(
      String name,
      Path path,
      Optional<String> format,
      List<String> nulls,
      Optional<String> encoding)
      throws InterruptedException {
    try (ReadProgress progress = new ReadProgress()) {
      return ContractInference.draft(
          name,
          new FileData(
              DataFile.at(existing(path), format.map(DataFile.FileFormat::parse)),
              TextFiles.of(nulls, encoding)),
          progress);
    } catch (UnreadableDataException e) {
      throw PipelineException.invalid(
          "Cannot draft a contract from " + path + ": " + e.reason() + ".");
    }
  }

  private static Path existing(Path path) {
    if (Files.notExists(path)) {
      throw PipelineException.invalid("Cannot read " + path + ": it does not exist.");
    }
    return path;
  }
}
