package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only files have: types that are not the contract's, and columns that are folders. */
class FormatsAgreeTest {
  private static final String LARGEST =
      "quality: [{type: sql, query: 'SELECT max(qty)::int FROM {object}', mustBe: 10}]";

  @TempDir Path folder;

  @Test
  void aQuerySeesNumbersAsNumbers() throws Exception {
    Path json = Files.writeString(folder.resolve("a.jsonl"), "{\"qty\": 9}\n{\"qty\": 10}");
    Path text =
        TestDatabases.parquet(folder.resolve("a.parquet"), "SELECT unnest(['9', '10']) AS qty");

    assertThat(faults(columns("name: qty, " + LARGEST).check(Data.file(json)))).isEmpty();
    assertThat(
            faults(columns("name: qty, logicalType: integer, " + LARGEST).check(Data.file(text))))
        .isEmpty();
    assertThat(result(contract(LARGEST).check(Data.file(json)), "sql").message())
        .contains("sees only the contract's properties");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet"})
  void aFolderSuppliesTheColumnThatItsFilesLack(String format) throws Exception {
    for (String shop : List.of("a%2Fb", "c", "__HIVE_DEFAULT_PARTITION__")) {
      Path file =
          Files.createDirectories(folder.resolve("id=9/shop=" + shop)).resolve("a." + format);
      switch (format) {
        case "csv" -> Files.writeString(file, "id\n1\n");
        case "jsonl" -> Files.writeString(file, "{\"id\": 1}");
        default -> TestDatabases.parquet(file, "SELECT 1 AS id");
      }
    }

    assertThat(
            faults(
                columns("name: id, enum: [1]", "name: Shop, required: true, enum: [a/b]")
                    .check(Data.file(folder))))
        .containsExactly("Shop_required FAILED 1", "Shop_enum FAILED 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "Shop", " shop "})
  void aFolderDoesNotReplaceANullThatARowStates(String key) throws Exception {
    Files.writeString(
        Files.createDirectories(folder.resolve("shop=a")).resolve("a.jsonl"),
        "{\"" + key + "\": null}\n{\"id\": 1}");

    assertThat(faults(columns("name: shop, required: true").check(Data.file(folder))))
        .containsExactly("shop_required FAILED 1");
  }
}
