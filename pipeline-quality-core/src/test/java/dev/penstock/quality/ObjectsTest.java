package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectsTest {
  enum Status {
    OPEN,
    LOST
  }

  record Order(long orderId, Status status, UUID token) {}

  @Test
  void camelCaseSuppliesSnakeCaseAndValuesAreTakenAsTheySpell() {
    DataContract contract =
        columns(
            "name: order_id, unique: true",
            "name: status, enum: [OPEN]",
            "name: token, logicalType: string, logicalTypeOptions: {format: uuid}");
    assertThat(
            faults(
                contract.check(
                    Data.of(
                        List.of(
                            new Order(1, Status.OPEN, new UUID(1, 2)),
                            new Order(1, Status.LOST, null))))))
        .containsExactly("order_id_unique FAILED 1", "status_enum FAILED 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"integer", "number", "string", "date"})
  void primitivesAreJudgedAsTheirBoxesAre(String type) {
    record Primitives(long whole, double real) {}
    List<Primitives> rows =
        LongStream.of(1, 0, -1, 5, 1L << 53, (1L << 53) + 1)
            .boxed()
            .flatMap(
                whole ->
                    DoubleStream.of(
                            1,
                            0.1,
                            Math.nextDown(0.1),
                            0x1p53,
                            Double.NaN,
                            Double.POSITIVE_INFINITY)
                        .mapToObj(real -> new Primitives(whole, real)))
            .toList();
    String rules =
        "logicalType: "
            + type
            + (type.matches("integer|number")
                ? ", logicalTypeOptions: {exclusiveMinimum: 0.1, maximum: 9007199254740992}"
                : ", enum: [1]");
    for (String column : List.of("whole", "real")) {
      DataContract contract = columns("name: " + column + ", " + rules);
      assertThat(contract.check(Data.of(rows)).failedChecks())
          .isNotEmpty()
          .isEqualTo(
              contract
                  .check(
                      Data.of(
                          rows.stream()
                              .map(row -> Map.of("whole", row.whole(), "real", row.real()))))
                  .failedChecks());
    }
  }

  @Test
  void aLoneRuleOnRecordsFindsWhatItFindsOnMaps() {
    List<SampleRow> rows = SampleRow.with("text", "ab", null, "a", "😀", "😀😀", "abc", "", "b");
    for (String rule :
        List.of(
            "required: true",
            "enum: [ab, a]",
            "quality: [{metric: missingValues, mustBe: 0}]",
            "logicalTypeOptions: {minLength: 2}",
            "logicalTypeOptions: {maxLength: 2}",
            "logicalTypeOptions: {pattern: ^a}, enum: [ab, b]")) {
      DataContract contract = columns("name: text, logicalType: string, " + rule);
      assertThat(contract.check(Data.of(rows)).failedChecks())
          .isNotEmpty()
          .isEqualTo(contract.check(Data.of(rows.stream().map(SampleRow::toMap))).failedChecks());
    }
  }

  @Test
  void anIteratorMayReuseOneObject() {
    Map<String, Integer> reused = new HashMap<>();
    Stream<Map<String, Integer>> rows =
        IntStream.range(0, 3000)
            .mapToObj(
                i -> {
                  reused.put("v", i % 2999);
                  return reused;
                });
    assertThat(result(columns("name: v, unique: true").check(Data.of(rows)), "v_unique").message())
        .endsWith("1 row (row 3000).");
  }

  @Test
  void whatIsNoRowIsNamed() {
    assertThat(
            result(columns("name: v").check(Data.of(List.of(Map.of(), "text"))), "readable")
                .message())
        .contains("row 2 is a String");
  }

  @Test
  void theJobsOwnFailureReachesIt() {
    UncheckedIOException own = new UncheckedIOException(new IOException("the source is gone"));
    assertThatThrownBy(
            () ->
                columns("name: v")
                    .check(
                        Data.of(
                            Stream.generate(
                                () -> {
                                  throw own;
                                }))))
        .isSameAs(own);
  }

  @Test
  void anInterruptEndsAnEndlessCheck() {
    Checker checker =
        columns("name: v").checker().onProgress(rows -> Thread.currentThread().interrupt());
    assertThatThrownBy(() -> checker.check(Data.of(Stream.generate(() -> Map.of("v", 1)))))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void settingsThatTheContractHasNoUseForAreRefused() {
    DataContract contract = columns("name: v, required: true");
    Data data = Data.of(List.of());
    assertThatThrownBy(() -> contract.checker().skip("v_requird").check(data))
        .hasMessageEndingWith("(closest: v_required).");
    assertThatThrownBy(() -> contract.checker().related("x", data).check(data))
        .hasMessageContaining("no relationship to 'x'");
    assertThatThrownBy(() -> contract.checker().object("x").check(data))
        .hasMessageEndingWith("Name one of: orders.");
    assertThatThrownBy(() -> data.nullValues("NA")).hasMessageContaining("not in files");
  }
}
