package dev.penstock.examples.weather;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Reads a weather CSV. Whether its values make sense is for the contract to say. */
final class Readings {
  private static final List<String> COLUMNS =
      List.of("origin", "year", "month", "day", "hour", "temp", "wind_speed");
  private static final int MAX_TITLE_LINES = 20;

  /** One row, with its fields in the order of {@link #COLUMNS}. */
  record Reading(LocalDate date, List<String> fields) {
    String origin() {
      return fields.get(0);
    }

    OptionalDouble number(String column) {
      String text = fields.get(COLUMNS.indexOf(column));
      return text.isEmpty() || text.equals("NA")
          ? OptionalDouble.empty()
          : OptionalDouble.of(Double.parseDouble(text));
    }
  }

  private record Header(char separator, long line, List<String> names) {}

  private Readings() {}

  static void copyDay(Path input, LocalDate day, Path output) throws IOException {
    try (CsvWriter csv = writer(output)) {
      csv.writeRecord(COLUMNS);
      forEach(
          input,
          reading -> {
            if (reading.date().equals(day)) {
              csv.writeRecord(reading.fields());
            }
          });
    }
  }

  static void forEach(Path file, Consumer<Reading> each) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw bad(file, "it is a folder or a pipe, not a file");
    }
    try {
      Header header = header(file);
      try (CsvReader<CsvRecord> csv = reader(header.separator()).ofCsvRecord(file)) {
        csv.stream()
            .filter(row -> row.getStartingLineNumber() > header.line())
            .filter(row -> !row.getFields().stream().allMatch(String::isBlank))
            .forEach(row -> each.accept(reading(file, header.names(), row)));
      }
    } catch (CsvParseException e) {
      throw bad(file, "it is not valid CSV; look for a stray quote");
    }
  }

  static CsvWriter writer(Path file) throws IOException {
    return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file);
  }

  private static Header header(Path file) throws IOException {
    for (char separator : ",;\t".toCharArray()) {
      try (CsvReader<CsvRecord> csv = reader(separator).ofCsvRecord(file)) {
        for (CsvRecord row : csv) {
          if (row.getStartingLineNumber() > MAX_TITLE_LINES + 1) {
            break;
          }
          List<String> names = row.getFields().stream().map(Readings::name).toList();
          List<String> wrong =
              COLUMNS.stream().filter(c -> names.stream().filter(c::equals).count() != 1).toList();
          if (wrong.isEmpty()) {
            return new Header(separator, row.getStartingLineNumber(), names);
          } else if (wrong.size() < COLUMNS.size() / 2) {
            throw bad(file, "its header must name each of " + wrong + " once");
          }
        }
      } catch (CsvParseException e) {
        // Quoted names parse only under the right separator.
      }
    }
    throw bad(file, Files.size(file) == 0 ? "it is empty" : "it has no header with " + COLUMNS);
  }

  private static Reading reading(Path file, List<String> names, CsvRecord row) {
    String line = "line " + row.getStartingLineNumber();
    if (row.getFieldCount() != names.size()) {
      throw bad(file, line + " does not have the header's " + names.size() + " fields");
    }
    List<String> fields =
        COLUMNS.stream().map(column -> row.getField(names.indexOf(column)).strip()).toList();
    if (fields.stream().anyMatch(field -> field.contains("\uFFFD"))) {
      throw bad(file, line + " is not UTF-8; save the file as UTF-8");
    }
    List<String> date = fields.subList(1, 4);
    try {
      int[] parts = date.stream().mapToInt(Integer::parseInt).toArray();
      return new Reading(LocalDate.of(parts[0], parts[1], parts[2]), fields);
    } catch (NumberFormatException | DateTimeException e) {
      throw bad(file, line + " has " + date + " where a year, month and day like [2026, 7, 1] go");
    }
  }

  private static CsvReader.CsvReaderBuilder reader(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .detectBomHeader(true)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }

  private static String name(String heading) {
    return heading.strip().toLowerCase(Locale.ROOT).replace(' ', '_');
  }

  private static JobFailure bad(Path file, String cause) {
    return new JobFailure(FailureClass.BAD_DATA, "Cannot read " + file + ": " + cause + ".");
  }
}
