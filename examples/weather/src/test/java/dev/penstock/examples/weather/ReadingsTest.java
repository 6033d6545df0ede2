package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.JobFailure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReadingsTest {
  private static final String HEADER = "origin,year,month,day,hour,temp,wind_speed\n";
  private static final String CLEAN = HEADER + "MÜHLE,2026,7,1,0,67.5,NA\n";

  @TempDir Path folder;

  static Stream<String> sameReadings() {
    return Stream.of(
        CLEAN + "RIDGE,2026,7,2,0,61.5,9.8\n",
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', ';').replaceAll("[^;\n]+", "\"$0\""),
        CLEAN.replace("\n", ",\n"),
        "Weather report\n\n" + CLEAN + ",,,,,,\n",
        "Wind Speed, Temp,note,hour,day,month,year,origin\nNA, 67.5,calm,0,1,7,2026,MÜHLE");
  }

  @ParameterizedTest
  @MethodSource("sameReadings")
  void howAFileWasSavedMakesNoDifference(String text) throws IOException {
    assertThat(copy(Files.writeString(folder.resolve("in.csv"), text))).isEqualTo(CLEAN);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "it is empty"),
        Arguments.of("a,b\n1,2\n", "it has no header with [origin, year,"),
        Arguments.of(CLEAN.replace("temp", "heat"), "must name each of [temp] once"),
        Arguments.of(CLEAN.replace("temp", "temp,temp"), "must name each of [temp] once"),
        Arguments.of(CLEAN + "RIDGE,2026,7\n", "line 3 does not have the header's 7 fields"),
        Arguments.of(CLEAN + "RIDGE,2026,2,30,0,1,1\n", "line 3 has [2026, 2, 30] where"),
        Arguments.of(CLEAN + "\"RID\"GE,2026,7,1,0,1,1\n", "look for a stray quote"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsNamed(String text, String cause) throws IOException {
    assertRefused(Files.writeString(folder.resolve("in.csv"), text), cause);
  }

  @Test
  void anotherEncodingIsNotMisread() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), CLEAN, StandardCharsets.ISO_8859_1);
    assertRefused(file, "line 2 is not UTF-8");
  }

  @Test
  void aFolderIsRefused() {
    assertRefused(folder, "not a file");
  }

  private void assertRefused(Path input, String cause) {
    assertThatThrownBy(() -> copy(input))
        .isInstanceOf(JobFailure.class)
        .hasMessageContaining(cause);
  }

  private String copy(Path input) throws IOException {
    Path output = folder.resolve("out.csv");
    Readings.copyDay(input, LocalDate.of(2026, 7, 1), output);
    return Files.readString(output);
  }
}
