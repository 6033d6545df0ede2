package dev.penstock.quality;

import static dev.penstock.quality.Contracts.columns;
import static dev.penstock.quality.Contracts.faults;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.internal.draft.Change;
import dev.penstock.quality.internal.draft.ContractDiff;
import dev.penstock.quality.internal.draft.Inference;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.runtime.internal.check.Contract;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DraftTest {
  @TempDir Path folder;

  private String infer(String name, String text) throws Exception {
    Path file = Files.writeString(folder.resolve(name), text);
    String yaml =
        Inference.draft(
            "orders", new FileData(DataFile.at(file, Optional.empty()), Set.of()), rows -> {});
    assertThat(faults(DataContract.parse(yaml).check(Data.file(file)))).isEmpty();
    return yaml.replaceAll("\\s+", " ");
  }

  private static List<Change> diff(DataContract old, DataContract next) {
    return ContractDiff.between(
        OdcsLoader.load(new Contract("old", old.toYaml())),
        OdcsLoader.load(new Contract("new", next.toYaml())));
  }

  @Test
  void aDraftHasTypesAndAKeyAndNoValue() throws Exception {
    assertThat(
            infer(
                "a.csv",
                "shop_id;order_id;zip;price;on;either;none\n7;1;01234;1,5;31.12.2024;01/02/2024;\n7;2;99999;;01.01.2025;03/04/2024;\n"))
        .contains(
            "name: shop_id logicalType: integer required: true -",
            "name: order_id logicalType: integer required: true primaryKey: true",
            "name: zip logicalType: string",
            "name: price logicalType: number -",
            "name: \"on\" logicalType: date logicalTypeOptions: format: dd.MM.yyyy",
            "name: either logicalType: string",
            "name: none quality")
        .doesNotContain("99999", "2024");
  }

  @Test
  void aDraftFollowsJsonsOwnTypesAndNesting() throws Exception {
    assertThat(
            infer(
                "a.jsonl",
                "{\"n\": \"12\", \"tags\": [{\"k\": 1.0}]}\n{\"n\": \"13\", \"late\": true}"))
        .contains(
            "name: \"n\" logicalType: string required: true",
            "logicalType: array items:",
            "name: k logicalType: number required: true",
            "name: late logicalType: boolean quality");
  }

  @Test
  void aTypeThatTheCheckWouldNotAcceptIsGivenUp() throws Exception {
    assertThat(infer("a.csv", "a,b\n\"1,5\",x\n")).contains("name: a logicalType: string");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          required: false | required: true | STRICTER | BREAKING
          logicalType: number | logicalType: integer | STRICTER | BREAKING
          logicalType: string | logicalType: date | BREAKING | BREAKING
          physicalType: int | physicalType: bigint | BREAKING | BREAKING
          physicalType: text | physicalType: TEXT | |
          classification: public | classification: restricted | STRICTER | BREAKING
          enum: [a, b] | enum: [a] | STRICTER | BREAKING
          enum: [a, b] | enum: [b, a], description: Sorted. | |
          logicalType: date | logicalType: date, logicalTypeOptions: {format: dd.MM.yyyy} | BREAKING | BREAKING
          logicalType: number, logicalTypeOptions: {minimum: 0} | logicalType: number, logicalTypeOptions: {minimum: 0.0} | |
          logicalType: number, logicalTypeOptions: {minimum: 0} | logicalType: number, logicalTypeOptions: {exclusiveMinimum: 0} | STRICTER | BREAKING
          logicalType: string, logicalTypeOptions: {maxLength: 9} | logicalType: string, logicalTypeOptions: {maxLength: 5} | STRICTER | BREAKING
          logicalType: string, logicalTypeOptions: {pattern: a} | logicalType: string, logicalTypeOptions: {pattern: b} | BREAKING | BREAKING
          required: true | quality: [{metric: nullValues, mustBe: 0}] | |
          quality: [{metric: nullValues, mustBeLessThan: 5, unit: percent}] | required: true | STRICTER | BREAKING
          quality: [{metric: rowCount, mustBeGreaterThan: 0}] | quality: [{metric: rowCount, mustBeBetween: [1, 9]}] | STRICTER | BREAKING
          quality: [{metric: nullValues, mustBe: 0, severity: warning}] | quality: [{metric: nullValues, mustBe: 0}] | STRICTER | BREAKING
          required: false | quality: [{metric: nullValues, mustBe: 0, severity: warning}] | SAFE | SAFE
          logicalType: object | logicalType: object, properties: [{name: a, unique: true}] | SAFE | BREAKING
          logicalType: object | logicalType: object, properties: [{name: a, required: true}] | STRICTER | BREAKING
          """)
  void aChangeIsJudgedInBothDirections(
      String old, String next, Change.Kind forwards, Change.Kind backwards) {
    DataContract before = columns("name: v, " + old);
    DataContract after = columns("name: v, " + next);
    assertThat(diff(before, after))
        .map(Change::kind)
        .isEqualTo(Stream.ofNullable(forwards).toList());
    assertThat(diff(after, before))
        .map(Change::kind)
        .isEqualTo(Stream.ofNullable(backwards).toList());
  }

  @Test
  void aWiderKeyNoLongerPromisesTheOldOne() {
    assertThat(
            diff(
                    columns("name: a, primaryKey: true"),
                    columns("name: a, primaryKey: true", "name: b, primaryKey: true"))
                .get(0))
        .isEqualTo(
            new Change(
                Change.Kind.BREAKING,
                "orders",
                "primary_key",
                "the rule demands something else (was: the key [a]; is: the key [a, b])"));
  }

  @Test
  void aNewColumnDemandsMoreOfTheProducer() {
    assertThat(diff(columns("name: a"), columns("name: a", "name: b")))
        .map(Change::kind)
        .containsExactly(Change.Kind.STRICTER);
  }

  @Test
  void aDraftFitsQuotedEmptiesAndDottedNames() throws Exception {
    assertThat(infer("a.csv", "\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"\"\n"))
        .contains("name: b logicalType: string quality");
    assertThat(infer("a.jsonl", "{\"a.b\": 1, \"a\": {\"b\": 2}}")).contains("name: a.b");
  }
}
