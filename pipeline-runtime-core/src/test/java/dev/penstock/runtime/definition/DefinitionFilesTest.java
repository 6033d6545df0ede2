package dev.penstock.runtime.definition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionFilesTest {
  private DefinitionFolder folder;

  @BeforeEach
  void makeFolder(@TempDir Path path) {
    folder = new DefinitionFolder(path);
  }

  private static final String CLEAN = "pipeline: orders\nowner: Zoë\noutputs:\n  - asset: a\n";

  @Test
  void readsTheSameHoweverItWasSaved() {
    PipelineSpec clean = folder.load(CLEAN);

    assertThat(folder.load("\uFEFF" + CLEAN.replace("\n", "\r\n"))).isEqualTo(clean);
    assertThat(folder.load(CLEAN.replace('\n', '\r'))).isEqualTo(clean);
    assertThat(folder.load("---\n" + CLEAN + "...\n")).isEqualTo(clean);
    assertThat(folder.load(CLEAN.getBytes(UTF_16))).isEqualTo(clean);
    assertThat(folder.load(("\uFEFF" + CLEAN).getBytes(UTF_16LE))).isEqualTo(clean);
  }

  @Test
  void readsAnEmojiWhereverTheParsersBufferEnds() {
    for (int width = 1_020; width < 1_026; width++) {
      assertThat(folder.load("#".repeat(width) + "\uD83D\uDE00\n" + CLEAN).owner())
          .isEqualTo("Zoë");
    }
  }

  @Test
  void namesAWrongEncoding() {
    assertThat(folder.refusal(CLEAN.getBytes(ISO_8859_1)))
        .isEqualTo("Cannot load pipeline.yaml: it is not UTF-8 text; save the file as UTF-8.");
    assertThat(folder.refusal(DefinitionFolder.HEAD.getBytes(UTF_16LE)))
        .contains("NUL bytes, as UTF-16 and binary files do");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version:~1\nruntime: command",
        "version:~1",
        "version~: 1",
        "version: ~1",
        "version: 1~",
        "version: 1~# note",
        "~~version: 1",
        "schedule: {grain:~day}",
        "command: [a,~b]",
        "schedule:~\n  grain: day"
      })
  void namesANonBreakingSpace(String lines) {
    assertThat(folder.refusal(DefinitionFolder.HEAD + lines.replace('~', '\u00a0')))
        .isEqualTo(
            "Cannot load pipeline.yaml, 1 problem:\n  line 3: it has a non-breaking space (U+00A0); type a plain space in its place");
  }

  @Test
  void namesEveryLineThatHasOne() {
    assertThat(folder.refusal(CLEAN.replace(": ", ":\u00a0")))
        .contains("3 problems", "line 1: it has a non-", "line 2", "line 4");
    assertThat(folder.refusal(CLEAN.replace("- ", "-\u00a0")))
        .contains("line 4: it has a non-breaking space");
  }

  @Test
  void keepsANonBreakingSpaceThatIsText() {
    assertThat(folder.load("#\u00a0note\npipeline: a\nowner: A\u00a0B").owner())
        .isEqualTo("A\u00a0B");
    assertThat(folder.load("pipeline: a\nowner: 'A\u00a0'").owner()).isEqualTo("A\u00a0");
    assertThat(folder.load("pipeline: a\nowner: |-\n  A:\u00a0B").owner()).isEqualTo("A:\u00a0B");
  }

  @Test
  void namesOtherSlipsOfSyntax() {
    Map.of(
            "version: 1\u200b", "an unusual space (U+200B); delete it",
            "version: “1”", "curly quotes",
            "version: 1\u001a", "a control character (U+001A)",
            "\tversion: 1", "a tab where only spaces may be",
            "version: !env V", "YAML tags are not supported",
            "version: a: b", "quote a value that holds ': '",
            "version: \"C:\\data\"", "a backslash in double quotes",
            "classpath: [*.jar]", "quote a value that starts with *",
            "command: [sh, ${env:JOB}]", "a reference needs quotes",
            "---\npipeline: b", "--- starts a second document")
        .forEach(
            (line, cause) ->
                assertThat(folder.refusal(DefinitionFolder.HEAD + line))
                    .contains("line 3: ", cause));
    assertThat(folder.refusal("```yaml\n" + CLEAN)).contains("line 1: ", "a Markdown fence");
    assertThat(folder.refusal("# nothing yet\n")).endsWith("the file is empty");
  }

  @Test
  void followsAnchorsAndMerges() {
    PipelineSpec spec =
        folder.load(
            DefinitionFolder.HEAD
                + "outputs:\n- &first {asset: a, partition_key: day}\n- {<<: *first, asset: b}");

    assertThat(spec.output("b").orElseThrow().partitionKey()).contains("day");
  }

  @Test
  void boundsSizeAndDepth() {
    assertThat(folder.refusal("#".repeat((4 << 20) + 1)))
        .isEqualTo("Cannot load pipeline.yaml: it is larger than the limit of 4 MiB.");
    assertThat(folder.refusal("a: " + "[".repeat(5_000)))
        .endsWith("the file has more than 50 levels");
  }

  @Test
  void boundsWhatAliasesExpandTo() {
    StringBuilder doubling = new StringBuilder("a0: &a0 ['x']\n");
    for (int i = 1; i < 30; i++) {
      doubling.append("a%1$s: &a%1$s [*a%2$s, *a%2$s]\n".formatted(i, i - 1));
    }
    String wide = "a: &a " + "x".repeat(20_000) + "\ncommand: [" + "*a, ".repeat(1_000) + "]";

    for (String yaml : List.of(doubling.toString(), wide, "a: &a [*a]")) {
      assertThat(folder.refusal(yaml))
          .endsWith(
              "with its aliases expanded, the file has more than 500000 values, 50 levels or 16 MiB of text");
    }
  }
}
