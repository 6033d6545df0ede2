package dev.penstock.quality.internal.draft;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.quality.internal.sql.RawParquet;
import dev.penstock.runtime.internal.check.ContractText;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DraftTest {
  @TempDir Path folder;

  private String infer(String name, String text) throws Exception {
    Path file = Files.writeString(folder.resolve(name), text);
    String yaml = draft(file);
    assertThat(faults(DataContract.parse(yaml).check(Data.file(file)))).isEmpty();
    return yaml.replaceAll("\\s+", " ");
  }

  private static String draft(Path file) throws Exception {
    return ContractInference.draft(
        "orders",
        new FileData(
            DataFile.at(file, Optional.empty()), TextFiles.of(List.of(), Optional.empty())),
        rows -> {});
  }

  private static List<ContractChange> diff(DataContract old, DataContract next) {
    return ContractDiff.between(
        OdcsLoader.load(new ContractText("old", old.toYaml())),
        OdcsLoader.load(new ContractText("new", next.toYaml())));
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
            "name: \"on\" logicalType: date required: true",
            "name: either logicalType: string",
            "name: none quality",
            "# 'either' is drafted as a string: its dates are ambiguous")
        .doesNotContain("99999", "2024");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          item;price;weight/bolt;1,50;0,25/nut;2,75;0,5 ~ item price weight ~ 2
          id\taddress/1\t12 High St, Ely, UK/2\t4 Mill Rd, Bath, UK ~ id address ~ 2
          id,genres/1,A|B|C|D|E/2,A|B|C|D|E ~ id genres ~ 2
          id;price, EUR/1;1,5/2;2,5 ~ id price,_EUR ~ 2
          name/Ann/A|B/Bob ~ name ~ 3
          price/1,5/2,25 ~ price ~ 2
          Orders/item;price/bolt;1,50 ~ item price ~ 1
          Orders//item,colour/bolt,red ~ item colour ~ 1
          Orders,/,/item,colour/bolt,red ~ item colour ~ 1
          Orders,/item,size/bolt,3 ~ item size ~ 1
          Prices, 2026/By item, in EUR/item;price/bolt;1,50/nut;2,50 ~ item price ~ 2
          Made by,Ann/On,2026-03-15/Rows,1//id,name,size/1,a,3 ~ id name size ~ 1
          Made by,Ann,/,,/id,name,size/1,a,3 ~ id name size ~ 1
          GDP,,/,,/country,2025,2026/Chad,1.5,2.5 ~ country 2025 2026 ~ 1
          id,name,/1,Ann,late/2,Bob, ~ id name ~ 2
          id,name,/x,Ann,late/y,Bob, ~ id name ~ 2
          ,a,b/0,x,y/1,z,w ~ a b ~ 2
          id,name,/1,Ann,/2,Bob,/,,/Notes,see,appendix ~ id name ~ 3
          id,note/1,"a;b/c;d/e;f/g;h"/2,x ~ id note ~ 2
          0,1/5,6 ~ 0 1 ~ 1
          a,b//1,2//3,4// ~ a b ~ 2
          """)
  void aDraftHasTheHeadersNamesAndEveryRow(String lines, String names, long rows) throws Exception {
    String yaml = infer("a.csv", lines.replace('/', '\n'));
    assertThat(
            Pattern.compile("- name: \"?(.*?)\"? logicalType")
                .matcher(yaml.split("properties:", 2)[1])
                .results())
        .map(name -> name.group(1).replace(' ', '_'))
        .containsExactly(names.split(" "));
    assertThat(
            DataContract.parse(draft(folder.resolve("a.csv")))
                .check(Data.file(folder.resolve("a.csv")))
                .recordCount())
        .contains(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          name/Lee, Ann/Kim, Bob ~ line 1 and line 2 could each be the header
          name,city/Ann,Ely,UK/Bob,Bath,UK ~ line 1 and line 2 could each be the header
          Who,,What,/id,name,size,colour/1,Ann,3,red ~ line 1 and line 2 could each be the header
          name,/Ann,late/Bob,early ~ line 1 and line 2 could each be the header
          name;;/Ann;late;Ely/Bob;early;Bath ~ line 1 and line 2 could each be the header
          name,/Ann,/Bob,late/Kim,early ~ line 1 and line 3 could each be the header
          Sales, March//name,size/Ann,3 ~ line 1 and line 3 could each be the header
          id,name/1,Ann,x/2,Bob,y ~ line 2 has 3 fields where the header has 2
          name,city/Ann,Ely/Bob,Bath//Notes,see,appendix/by,Kim,Lee ~ line 1 and line 5 could each be the header
          id,name/1,Ann/2,Bob//city,count,share/Ely,1,0.5 ~ line 1 and line 5 could each be the header
          name,city/Ann,a/b,b/c,c/d,d/e,e/f,f/g,g/h,h/i,i/j,j//city,count,share/a,1,0.5 ~ line 1 and line 13 could each be the header
          Ann,2026-03-15,2026-03-20/Bob,2026-03-16,2026-03-21 ~ there seems to be no header
          Ann,1990,2020/Bob,1985,2015 ~ there seems to be no header
          1,Ann/2,Bob ~ there seems to be no header
          Ann,2026-03-15/Bob,2026-03-16 ~ there seems to be no header
          """)
  void aDraftIsRefusedWhereItCouldLoseARow(String lines, String cause) {
    assertThatThrownBy(() -> infer("a.csv", lines.replace('/', '\n')))
        .isInstanceOf(UnreadableDataException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("Ann");
  }

  @Test
  void aDraftKeepsTheOrderOfDayAndMonthForFilesThatDoNotShowIt() throws Exception {
    assertThat(
            infer(
                "a.csv",
                "a,b,c\n03/04/2026,15 Mar 2026,3/4/2026 6:00\n15/04/2026,2026/03/15,3/5/2026 7:00\n"))
        .contains(
            "name: a logicalType: date logicalTypeOptions: format: \"dd/MM/yyyy\"",
            "name: b logicalType: date required",
            "name: c logicalType: string",
            "# 'c' is drafted as a string: its dates are ambiguous");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total", "n/a", "1.234,5", "1 234", "(7)", "7-", "\u22127", "7 kg"})
  void aDraftSaysWhenNumbersStayStrings(String odd) throws Exception {
    assertThat(infer("a.csv", "zip;v\n01234;1\n01235;2\n01236;" + odd + "\n"))
        .startsWith("# 'v' is drafted as a string: most of its values look like numbers")
        .doesNotContain("'zip'", odd);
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

  @Test
  void aTypeIsGivenUpWithTheColumnThatProvedItsDecimalSign() throws Exception {
    assertThat(infer("a.csv", "a;b\n1,5;1,250\n1.500;2,250\n"))
        .contains("name: a logicalType: string", "name: b logicalType: string");
  }

  @Test
  void aDecimalThatCannotBeReadExactlyIsDraftedWithNoType() throws Exception {
    RawParquet.fixed(16).decimal(38, 2).write(folder.resolve("a.parquet"), BigInteger.ONE);
    Path wide =
        RawParquet.fixed(17).decimal(40, 2).write(folder.resolve("b.parquet"), BigInteger.TEN);
    for (Path data : List.of(wide, folder)) {
      String yaml = draft(data);
      assertThat(yaml)
          .startsWith("# 'v' is drafted with no type")
          .contains("name: v")
          .doesNotContain("logicalType", "required");
      assertThat(faults(DataContract.parse(yaml).check(Data.file(data)))).isEmpty();
    }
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
          logicalType: date | logicalType: date, logicalTypeOptions: {format: yyyy-MM-dd} | STRICTER | BREAKING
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
      String old, String next, ContractChange.Kind forwards, ContractChange.Kind backwards) {
    DataContract before = columns("name: v, " + old);
    DataContract after = columns("name: v, " + next);
    assertThat(diff(before, after))
        .map(ContractChange::kind)
        .isEqualTo(Stream.ofNullable(forwards).toList());
    assertThat(diff(after, before))
        .map(ContractChange::kind)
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
            new ContractChange(
                ContractChange.Kind.BREAKING,
                "orders",
                "primary_key",
                "the rule demands something else (was: the key [a]; is: the key [a, b])"));
  }

  @Test
  void aNewColumnDemandsMoreOfTheProducer() {
    assertThat(diff(columns("name: a"), columns("name: a", "name: b")))
        .map(ContractChange::kind)
        .containsExactly(ContractChange.Kind.STRICTER);
  }

  @Test
  void aDraftFitsQuotedEmptiesAndDottedNames() throws Exception {
    assertThat(infer("a.csv", "\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"\"\n"))
        .contains("name: b logicalType: string quality");
    assertThat(infer("a.jsonl", "{\"a.b\": 1, \"a\": {\"b\": 2}}")).contains("name: a.b");
  }
}
