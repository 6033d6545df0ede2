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
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Reads a weather CSV. Whether its values make sense is for the contract to say. */
final class Readings {
  private static final List<String> NEEDED = List.of("origin", "year", "month", "day");

  /** One row. */
  record Reading(Path file, List<String> header, CsvRecord row) {
    String origin() {
      return field("origin");
    }

    LocalDate date() {
      try {
        return LocalDate.of(
            Integer.parseInt(field("year")),
            Integer.parseInt(field("month")),
            Integer.parseInt(field("day")));
      } catch (NumberFormatException | DateTimeException e) {
        throw bad(file, "year, month and day are no date in line " + row.getStartingLineNumber());
      }
    }

    OptionalDouble number(String column) {
      String text = field(column);
      return text.isEmpty() || text.equals("NA")
          ? OptionalDouble.empty()
          : OptionalDouble.of(Double.parseDouble(text));
    }

    private String field(String column) {
      return row.getField(header.indexOf(column)).strip();
    }
  }

  private Readings() {}

  static void copyDay(Path input, LocalDate day, Path output) throws IOException {
    try (CsvWriter csv = writer(output)) {
      read(
          input,
          csv::writeRecord,
          reading -> {
            if (reading.date().equals(day)) {
              csv.writeRecord(stripped(reading.row()));
            }
          });
    }
  }

  static void forEach(Path file, Consumer<Reading> each) throws IOException {
    read(file, header -> {}, each);
  }

  static CsvWriter writer(Path file) throws IOException {
    return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file);
  }

  private static void read(Path file, Consumer<List<String>> first, Consumer<Reading> each)
      throws IOException {
    List<String> header = List.of();
    try (CsvReader<CsvRecord> csv =
        CsvReader.builder()
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(file)) {
      for (CsvRecord row : csv) {
        if (row.getFields().stream().allMatch(String::isBlank)) {
          continue;
        }
        if (header.isEmpty()) {
          header = header(file, row);
          first.accept(header);
        } else if (row.getFieldCount() == header.size()) {
          each.accept(new Reading(file, header, row));
        } else {
          throw bad(file, "line " + row.getStartingLineNumber() + " does not fit the header");
        }
      }
    } catch (CsvParseException e) {
      throw bad(file, "it is not valid CSV; look for a stray quote");
    }
    if (header.isEmpty()) {
      throw bad(file, "it is empty");
    }
  }

  private static List<String> header(Path file, CsvRecord row) {
    List<String> names = stripped(row).stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    if (!names.containsAll(NEEDED)) {
      throw bad(file, "its first line must name the columns " + NEEDED + ", separated by commas");
    }
    return names;
  }

  private static List<String> stripped(CsvRecord row) {
    return row.getFields().stream().map(String::strip).toList();
  }

  private static JobFailure bad(Path file, String cause) {
    return new JobFailure(FailureClass.BAD_DATA, "Cannot read " + file + ": " + cause + ".");
  }
}
