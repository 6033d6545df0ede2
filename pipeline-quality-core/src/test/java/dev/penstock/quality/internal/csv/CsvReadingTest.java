package dev.penstock.quality.internal.csv;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.quality.Checker;
import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.FolderOutput;
import dev.penstock.quality.QualityReport;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
  private static final String CLEAN = "id,city,amount\n1,Köln,5\n2,,7\n2,Oslo,11\n";
  private static final DataContract CONTRACT =
      columns(
          "name: id, logicalType: integer, primaryKey: true",
          "name: city, required: true",
          "name: amount, logicalType: number, logicalTypeOptions: {maximum: 10}");

  private static final DataContract CITIES = columns("name: city, enum: [Köln, Oslo]");

  @TempDir Path folder;
  private FolderOutput output;

  @BeforeEach
  void createOutput() {
    output = new FolderOutput(folder);
  }

  static Stream<String> savedForms() {
    return Stream.of(
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        "sep=:\n" + CLEAN.replace(',', ':'),
        CLEAN.replace("id,city", " ID ,\"City\""),
        CLEAN.replace("Oslo", "\"Os,\n\"\"lo\""),
        "\n" + CLEAN.replace("\n", "\n\n \n"),
        "Orders, by city\n\n" + CLEAN,
        CLEAN + ",,\n , ,\n,\n",
        CLEAN.replace("2,Oslo", ",,\n2,Oslo"),
        CLEAN.replace("Oslo", "Os, lo").replace("Os, lo", " \"Os, lo\" "),
        "\"id\", \"city\", \"amount\"\n1, \"Köln\", 5\n2, , 7\n\"2\" , \"Lee, Ann\", 11\n",
        "Orders;;\n;;\n" + CLEAN.replace(',', ';'));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aSavedFormGivesTheCleanResult(String text) throws Exception {
    QualityReport clean = output.csv(CLEAN).check(CONTRACT);
    assertThat(faults(clean))
        .containsExactly(
            "city_required FAILED 1", "amount_maximum FAILED 1", "primary_key FAILED 1");
    assertThat(output.csv(text).check(CONTRACT).checks()).isEqualTo(clean.checks());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkNamesTheEncodingWhateverIsDeclared(String charset) throws Exception {
    output.file("data.csv", ("\uFEFF" + CLEAN).getBytes(charset));
    assertThat(faults(output.check(CITIES))).isEmpty();
    assertThat(faults(output.inEncoding("windows-1252").check(CITIES))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16LE", "UTF-16BE", "UTF-32"})
  void aDeclaredEncodingIsRead(String charset) throws Exception {
    output.file("data.csv", CLEAN.getBytes(charset));
    assertThat(result(output.check(CITIES), "readable").message()).contains("--encoding");
    assertThat(faults(output.inEncoding(charset).check(CITIES))).isEmpty();
    output.file("more.jsonl", "{\"city\": \"Köln\"}".getBytes(charset));
    QualityReport report = CITIES.check(Data.file(folder).encoding(charset).nullValues("NA"));
    assertThat(faults(report)).isEmpty();
    assertThat(report.recordCount()).contains(4L);
  }

  @Test
  void bytesThatTheEncodingForbidsAreNeverReplaced() throws Exception {
    byte[] late = (CLEAN + "3,Rome,1\n".repeat(120_000) + "4,?,1").getBytes(UTF_8);
    late[late.length - 3] = (byte) 0x81;
    assertUnreadable(output.file("data.csv", late), "it is not UTF-8 text; name its encoding");
    assertUnreadable(output.inEncoding("windows-1252"), "it is not windows-1252 text");
    assertThat(output.csv("\uFEFFcity\n\uFFFD\n").check(columns("name: city")).recordCount())
        .contains(1L);
  }

  @Test
  void anUnknownEncodingIsRefused() {
    assertThatThrownBy(() -> Data.file(folder).encoding("ansi"))
        .hasMessage(
            "Cannot use the encoding 'ansi': it is not the name of an encoding, such as UTF-8, windows-1252 or Shift_JIS.");
  }

  static Stream<Arguments> unreadableForms() {
    return Stream.of(
        arguments("line 5 has 2 fields where the header has 3", CLEAN + "3,Rome"),
        arguments("line 5 has 4 fields", CLEAN + "3,Rome,1,5"),
        arguments("line 5 opens a quote that is never closed", CLEAN + "3,\"Rome,1\n"),
        arguments("line 5 has text after a closing quote", CLEAN + "3,\"Ro\"me,1\n"),
        arguments("line 5 repeats the header", CLEAN + "\uFEFF" + CLEAN),
        arguments("line 5 holds a zero byte", CLEAN + "3,Rome,\0"),
        arguments("line 1 above it is as full as a row", "0,Rome,1\n" + CLEAN),
        arguments("limit of 1000000 characters", CLEAN + "x".repeat(1_000_001)),
        arguments("limit of 1000000 characters", CLEAN + "\"" + "x".repeat(4_000_000)),
        arguments("limit of 16000000 characters", CLEAN + ("x".repeat(999_999) + ",").repeat(17)),
        arguments("limit of 10000 columns", "a;".repeat(10_001)),
        arguments("it is a ZIP archive", "PK\3\4"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unreadableForms")
  void anUnreadableFileNamesItsCause(String cause, String text) throws Exception {
    assertUnreadable(output.csv(text), cause);
  }

  @Test
  void aLegacyEncodingIsNotGuessed() throws Exception {
    assertUnreadable(
        output.file("data.csv", CLEAN.getBytes("windows-1252")),
        "it is not UTF-8 text; name its encoding, such as windows-1252, with encoding on the output or --encoding");
  }

  @Test
  void aLargeFileIsReadPastItsSample() throws Exception {
    String rows = IntStream.range(0, 100_000).mapToObj(i -> i + ",\"Köln\",1\n").collect(joining());
    QualityReport report = output.csv("id,city,amount\n" + rows + "0,Oslo,1").check(CONTRACT);
    assertThat(faults(report)).containsExactly("primary_key FAILED 1");
    assertThat(report.recordCount().orElseThrow()).isEqualTo(100_001);
  }

  @Test
  void aNumberThatTheSampleCutsProvesNothing() throws Exception {
    // The first million characters end in "a;1.5".
    String text = "k;v\n" + "x".repeat(999_988) + ";1\na;1.500\n";
    assertThat(faults(output.csv(text).check(columns("name: v, logicalType: number"))))
        .containsExactly("v_type FAILED 1");
  }

  @Test
  void blankRowsWeighAsMuchAsTheRulesTheyDecide() throws Exception {
    output.csv("id\n1\n\n");
    assertThat(result(output.check(columns("name: id, required: true")), "blank_rows").severity())
        .isEqualTo(Severity.ERROR);
    QualityReport indifferent = output.check(columns("name: id, unique: true"));
    assertThat(result(indifferent, "blank_rows").severity()).isEqualTo(Severity.INFO);
  }

  @Test
  void aRowOfSpelledNullsOrOfEmptyStringsIsARow() throws Exception {
    QualityReport report =
        output.csv("a,b\nNA,NA\n\"\",\"\"\n,\n").check(columns("name: a, required: true"));
    assertThat(report.recordCount()).contains(2L);
    assertThat(faults(report)).containsExactly("a_required FAILED 1");
  }

  @Test
  void aRowThatDoesNotFitOneColumnIsNotTakenWhole() throws Exception {
    assertUnreadable(output.csv("id\n1,x\n2,y\n"), "line 2 has 2 fields where the header has 1");
  }

  @Test
  void anEmptyLineOfOneColumnIsANull() throws Exception {
    assertThat(faults(output.csv("v\n\n\n").check(columns("name: v, required: true"))))
        .containsExactly("v_required FAILED 2", "blank_rows ERROR");
  }

  @Test
  void quotingEveryFieldDoesNotHideNulls() throws Exception {
    QualityReport report =
        output
            .csv("'id','city'\n'1',''\n".replace('\'', '"'))
            .check(
                columns(
                    "name: id, required: true", "name: city, required: true, primaryKey: true"));
    assertThat(faults(report)).containsExactly("city_required ERROR", "primary_key ERROR");
    assertThat(result(report, "city_required").message()).contains("every field is quoted");
  }

  @Test
  void aTitleIsFoundWithoutColumnNames() throws Exception {
    QualityReport report =
        output
            .csv("Orders\n" + CLEAN.replace(',', ';'))
            .check(contract("quality: [{metric: rowCount, mustBe: 3}]"));
    assertThat(result(report, "row_count").outcome()).isEqualTo(CheckOutcome.PASSED);
  }

  @Test
  void namesAreLiteralAndMustBeDistinct() throws Exception {
    QualityReport report =
        output
            .csv("a.b,c d,e,e,f,G\n1,2,3,4,5,6\n")
            .check(columns("name: a.b", "name: c_d", "name: e", "name: f", "name: F", "name: g"));
    assertThat(faults(report))
        .containsExactly("c_d_present ERROR", "e_present ERROR", "F_present FAILED 1");
    assertThat(result(report, "c_d_present").message()).contains("it has 'c d'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "\n", "id,city,amount", "id,city,amount\n"})
  void aFileMayHaveNoRows(String text) throws Exception {
    QualityReport report = output.csv(text).check(CONTRACT);
    assertThat(faults(report)).isEmpty();
    assertThat(report.recordCount().orElseThrow()).isZero();
  }

  @Test
  void keysSpanFilesWithTheirOwnLayouts() throws Exception {
    QualityReport report =
        output
            .file("a.csv", "id,city,amount\n1,Oslo,1\n")
            .file("sub/b.TSV", "amount\tid\tcity\n1\t1\tRome\n")
            .file("_SUCCESS", "")
            .file(".a.csv.crc", "x")
            .file("_temporary/c.csv", CLEAN)
            .check(CONTRACT);
    assertThat(report.recordCount().orElseThrow()).isEqualTo(2);
    assertThat(result(report, "primary_key").message()).endsWith("1 row (row 1 of sub/b.TSV).");
  }

  @Test
  void anOutputNeedsDataFilesOfAKnownFormat() throws Exception {
    assertUnreadable(output.file("_SUCCESS", ""), "has no data file");
    assertUnreadable(output.file("part-0", CLEAN), "the name of part-0 does not tell its format");
    assertThat(output.inFormat("csv").check(CONTRACT).recordCount().orElseThrow()).isEqualTo(3);
    assertUnreadable(output.file("b.jsonl", "{}"), "b.jsonl is not named as CSV");
    assertUnreadable(output.file("a.xlsx", ""), "a.xlsx is not csv, jsonl or parquet");
  }

  @Test
  void anInterruptStopsReading() throws Exception {
    Path file = Files.writeString(folder.resolve("data.csv"), CLEAN + "3,Rome,1\n".repeat(5_000));
    List<Long> seen = new ArrayList<>();
    Checker checker =
        CONTRACT
            .checker()
            .onProgress(
                rows -> {
                  seen.add(rows);
                  Thread.currentThread().interrupt();
                });
    assertThatThrownBy(() -> checker.check(Data.file(file)))
        .isInstanceOf(CancellationException.class);
    assertThat(seen).hasSize(1);

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> output.check(CONTRACT)).isInstanceOf(InterruptedException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a;1,5 b;10,25 | v_maximum FAILED 1 | is above 10 in 1 row (row 2)
      a;1,500 b;2 | v_type FAILED 1 | counts as decimal only where
      a;1,5 b;2.5 | v_type FAILED 1 | counts as decimal only where
      a;2.000 b;3 | v_type FAILED 1 | counts as decimal only where
      a;20.000 b;0.125 | v_maximum FAILED 1 | is above 10 in 1 row (row 1)
      a;1 b;(2) | v_type FAILED 1 | a leading hyphen for minus
      a;1,5 b;1.000,5 | v_type FAILED 1 | digits must not be grouped
      """)
  void decimalCommasAreReadOnlyWhereTheyAreBeyondDoubt(String rows, String fault, String message)
      throws Exception {
    QualityReport report =
        output
            .csv("k;v\n" + rows.replace(' ', '\n'))
            .check(columns("name: v, logicalType: number, logicalTypeOptions: {maximum: 10}"));
    assertThat(faults(report)).startsWith(fault);
    assertThat(report.failedChecks().get(0).message()).contains(message);
  }

  private static void assertUnreadable(FolderOutput output, String cause) throws Exception {
    QualityReport report = output.check(CONTRACT);
    assertThat(report.recordCount()).isEmpty();
    assertThat(report.checks()).allMatch(result -> result.outcome() == CheckOutcome.ERROR);
    assertThat(result(report, "readable").message()).contains(cause);
  }

  @Test
  void quotesAfterASpacedSeparatorAreNoPartOfTheValue() throws Exception {
    assertThat(
            faults(
                output
                    .csv("a, b\n1, \"\"\n2, \"x\"\n")
                    .check(
                        columns(
                            "name: b, logicalType: string, logicalTypeOptions: {minLength: 1, maxLength: 1}"))))
        .containsExactly("b_min_length FAILED 1");
  }
}
