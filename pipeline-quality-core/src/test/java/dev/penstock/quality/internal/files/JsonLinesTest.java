package dev.penstock.quality.internal.files;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.quality.DataContract;
import dev.penstock.quality.EngineCarrier;
import dev.penstock.quality.FolderOutput;
import dev.penstock.quality.QualityReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class JsonLinesTest {
  private static final String CLEAN = "{\"id\": 1, \"city\": \"Köln\"}\n{\"id\": 1}\n";
  private static final DataContract CONTRACT =
      columns("name: id, logicalType: integer, unique: true", "name: city, required: true");

  @TempDir Path folder;

  private QualityReport check(String text) throws Exception {
    return new FolderOutput(folder).file("a.jsonl", text).check(CONTRACT);
  }

  static Stream<String> savedForms() {
    return Stream.of(
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.strip(),
        CLEAN.replace("city", " City"),
        CLEAN.replace(", ", ",\n  "),
        "[" + CLEAN.strip().replace("\n", ",\n") + "]",
        CLEAN.replace("1}", "1.0, \"city\": \"NA\"}"));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aSavedFormGivesTheCleanResult(String text) throws Exception {
    assertThat(faults(check(CLEAN)))
        .containsExactly("id_unique FAILED 1", "city_required FAILED 1");
    assertThat(check(text).checks()).isEqualTo(check(CLEAN).checks());
  }

  static Stream<Arguments> unreadableForms() {
    return Stream.of(
        arguments("line 3 starts a row or an array that never ends", "{\"id\": \"secret"),
        arguments("line 3 is not valid JSON: look near column", "{\"id\": secret}"),
        arguments("line 3 is not valid JSON: it has single quotes", "{'id': 'secret'}"),
        arguments("line 3 is not valid JSON: a comma follows a row", "{},\n{}"),
        arguments("line 3 is not valid JSON: it has a byte order mark", "\uFEFF{}"),
        arguments("or the row from line 3 is not closed", "{\"id\": 1\n{\"id\": 2}"),
        arguments("line 3 is not a JSON object", "\"secret\""),
        arguments("line 3 has a key twice", "{\"id\": 1, \"id\": 2}"),
        arguments("line 3 is past the limit of 100 levels", "{\"id\": " + "[".repeat(100_000)),
        arguments(
            "line 3 has a field past the limit", "{\"id\": \"" + "x".repeat(1_100_000) + "\"}"),
        arguments("line 3 has a number past the limit", "{\"id\": 1e999999999}"),
        arguments(
            "line 3 is past the limit of 16000000 characters",
            "{\"id\": [" + ("\"" + "x".repeat(999_999) + "\",").repeat(18)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unreadableForms")
  void anUnreadableFileNamesItsLineAndCause(String cause, String line) throws Exception {
    assertThat(result(check(CLEAN + line), "readable").message())
        .contains(cause)
        .doesNotContain("secret");
  }

  @Test
  void aKeyThatIsNearlyRightIsNotTakenForNull() throws Exception {
    assertThat(result(check(CLEAN + "{\"ci_ty\": 1}"), "city_required").message())
        .contains("spells the key city as 'ci_ty'");
  }

  @Test
  void gzipThatIsCutOffIsUnreadable() throws Exception {
    byte[] whole = Files.readAllBytes(EngineCarrier.gzip(folder.resolve("a.jsonl"), CLEAN));
    QualityReport report =
        new FolderOutput(folder)
            .file("a.jsonl", Arrays.copyOf(whole, whole.length - 9))
            .check(CONTRACT);
    assertThat(result(report, "readable").message()).contains("gzip data is damaged or cut off");
  }
}
