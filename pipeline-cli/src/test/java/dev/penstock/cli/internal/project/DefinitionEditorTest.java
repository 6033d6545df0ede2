package dev.penstock.cli.internal.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.quality.internal.odcs.OdcsLoader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionEditorTest {
  private static final TextOptions PLAIN = new TextOptions(List.of(), Optional.empty());
  private static final String HEAD = "pipeline: p\nowner: Zoë\n";
  private static final String ONE_OUTPUT = HEAD + "outputs:\n  - asset: a\n";
  private static final ContractSource STARTER = new ContractSource.StarterContract();
  private static final String CONTRACT = "schema: [{name: a, properties: [{name: id}]}]\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void theEncodingAndItsMarkAreKept(String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);
    String text = "\uFEFF" + HEAD.replace("\n", "\r\n");
    Files.writeString(path(), text, charset);

    DefinitionEditor.input(open(), "a", Map.of());

    assertThat(path()).hasBinaryContent((text + "inputs:\r\n  - asset: a\r\n").getBytes(charset));
  }

  @Test
  void aLinkStaysALinkAndPermissionsStay() throws IOException {
    Path real =
        Files.writeString(Files.createDirectory(folder.resolve("real")).resolve("p.yaml"), HEAD);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-rw-r--"));
    Files.createSymbolicLink(path(), real);

    DefinitionEditor.input(open(), "a", Map.of());

    assertThat(path()).isSymbolicLink();
    assertThat(real).content().contains("asset: a");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-rw-r--");
  }

  @Test
  void repeatingChangesNothingAndContradictingIsRefused() throws IOException {
    Map<String, Object> window = Map.of("partitions", Map.of("last", 7));
    assertThat(DefinitionEditor.input(given(HEAD), "null", window).changed()).isTrue();

    assertThat(DefinitionEditor.input(open(), "null", window).changed()).isFalse();
    assertThat(DefinitionEditor.input(open(), "null", Map.of()).changed()).isFalse();
    assertThatThrownBy(
            () -> DefinitionEditor.input(open(), "null", Map.of("partitions", Map.of("last", 8))))
        .hasMessage(
            "Cannot add the input null to %s: it is already there, and its 'partitions' differs. Change that in the file.",
            path());
    assertThat(path())
        .hasContent(HEAD + "inputs:\n  - asset: \"null\"\n    partitions: {last: 7}\n");
  }

  @Test
  void theGateGetsTheEncodingInWhichTheSampleWasRead() throws Exception {
    TextOptions text = new TextOptions(List.of(), Optional.of("windows-1252"));
    ContractSource sample =
        new ContractSource.InferredContract(
            (asset, given) -> {
              assertThat(given).isEqualTo(text);
              return CONTRACT;
            });

    DefinitionEditor.EditResult added =
        DefinitionEditor.contract(given(ONE_OUTPUT), Optional.empty(), sample, text);

    assertThat(added.spec().outputs().get(0).encoding()).contains("windows-1252");
    assertThat(DefinitionEditor.contract(open(), Optional.empty(), sample, PLAIN).changed())
        .isFalse();
  }

  @Test
  void aMistakeLeavesNoTrace() throws IOException {
    DefinitionFile file = given(HEAD);

    assertThatThrownBy(
            () ->
                DefinitionEditor.output(
                    file, "a", Map.of("format", "xls"), Optional.of(STARTER), PLAIN))
        .hasMessage(
            "Cannot add the output a to %s: format 'xls' is not one of: csv, jsonl, parquet. Nothing was changed.",
            path());

    assertThat(path()).hasContent(HEAD);
    assertThat(folder.toFile().list()).containsExactly("pipeline.yaml");
  }

  @Test
  void anOlderMistakeIsReportedOnItsOwnLine() {
    assertThatThrownBy(
            () -> DefinitionEditor.input(given(ONE_OUTPUT + "polices: {}\n"), "b", Map.of()))
        .hasMessageContainingAll("Cannot load " + path(), "line 5: unknown key 'polices'");
  }

  @Test
  void aChangeMadeMeanwhileIsNotLost() throws IOException {
    DefinitionFile stale = given(HEAD);
    Files.writeString(path(), ONE_OUTPUT);

    assertThatThrownBy(() -> DefinitionEditor.input(stale, "b", Map.of()))
        .hasMessageContaining("something else has just changed it");
    assertThat(path()).hasContent(ONE_OUTPUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"requires_quality_gate: yes", "data_classification: Restricted"})
  void anOutputGetsAContractWhereThePoliciesNeedOne(String policy) throws Exception {
    DefinitionEditor.EditResult added =
        DefinitionEditor.output(
            given(HEAD + "policies: {" + policy + "}\n"), "a", Map.of(), Optional.empty(), PLAIN);

    assertThat(added.created()).contains(folder.resolve("a.odcs.yaml"));
    assertThat(OdcsLoader.load(added.spec().outputs().get(0).contract().orElseThrow()).warnings())
        .isEmpty();
    assertThat(DefinitionEditor.output(open(), "a", Map.of(), Optional.empty(), PLAIN).changed())
        .isFalse();
  }

  @Test
  void aContractMendsADefinitionThatLackedOne() throws Exception {
    DefinitionFile file = given(ONE_OUTPUT + "policies: {requires_quality_gate: true}\n");
    Path own =
        Files.writeString(
            Files.createDirectory(folder.resolve("my rules")).resolve("a.yaml"), CONTRACT);

    assertThat(contract(file, new ContractSource.ExistingContract(own)).changed()).isTrue();

    assertThat(path()).content().contains("    contract: \"my rules/a.yaml\"\n");
    assertThat(contract(open(), new ContractSource.ExistingContract(own)).changed()).isFalse();
    assertThatThrownBy(
            () -> contract(open(), new ContractSource.InferredContract((asset, nulls) -> CONTRACT)))
        .hasMessageContaining("it already has another");
  }

  @Test
  void aContractFileIsNeverOverwrittenAndMustLoad() throws Exception {
    Path own = Files.writeString(folder.resolve("a.odcs.yaml"), "schema: []\n");
    DefinitionFile file = given(ONE_OUTPUT);

    assertThatThrownBy(
            () -> contract(file, new ContractSource.InferredContract((asset, nulls) -> CONTRACT)))
        .hasMessageContaining("a.odcs.yaml exists, and differs from the draft");
    assertThatThrownBy(() -> contract(file, STARTER))
        .hasMessageContaining("'schema' must list an object");

    assertThat(own).hasContent("schema: []\n");
    assertThat(path()).hasContent(ONE_OUTPUT);
  }

  @Test
  void theOutputMustBeClear() {
    assertThatThrownBy(() -> contract(given(HEAD), STARTER))
        .hasMessageContaining("it has no output.");
    assertThatThrownBy(() -> contract(given(ONE_OUTPUT + "  - asset: b\n"), STARTER))
        .hasMessageEndingWith("it has the outputs a, b. Name one with --output.");
    assertThatThrownBy(
            () -> DefinitionEditor.contract(given(ONE_OUTPUT), Optional.of("aa"), STARTER, PLAIN))
        .hasMessageContaining("it has no output 'aa' (closest: a)");
  }

  @Test
  void theDefinitionIsFoundFromAFolderBelowIt() throws IOException {
    given(HEAD);
    assertThat(
            DefinitionFile.above(Files.createDirectories(folder.resolve("src/test")))
                .path()
                .normalize())
        .isEqualTo(path());
  }

  private static DefinitionEditor.EditResult contract(DefinitionFile file, ContractSource source)
      throws InterruptedException {
    return DefinitionEditor.contract(file, Optional.empty(), source, PLAIN);
  }

  private DefinitionFile given(String yaml) throws IOException {
    Files.writeString(path(), yaml);
    return open();
  }

  private DefinitionFile open() {
    return DefinitionFile.open(folder);
  }

  private Path path() {
    return folder.resolve("pipeline.yaml");
  }
}
