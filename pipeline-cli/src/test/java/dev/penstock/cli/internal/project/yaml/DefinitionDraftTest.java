package dev.penstock.cli.internal.project.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionDraftTest {
  private static final Map<String, Object> ITEM = new TreeMap<>(Map.of("asset", "b", "mode", "m"));

  /** A name, the text before and the text after. */
  static Stream<Arguments> lists() {
    String added = "  - asset: b\n    mode: m\n";
    return Stream.of(
        arguments("missing", "owner: o\n", "owner: o\ninputs:\n" + added),
        arguments("no last line break", "owner: o", "owner: o\ninputs:\n" + added.stripTrailing()),
        arguments(
            "missing, above outputs and like them",
            "owner: o # me\n# Out\noutputs:\n-   asset: z\n",
            "owner: o # me\ninputs:\n-   asset: b\n    mode: m\n# Out\noutputs:\n-   asset: z\n"),
        arguments("empty", "inputs: # none\nowner: o\n", "inputs: # none\n" + added + "owner: o\n"),
        arguments("empty and last", "inputs:", "inputs:\n" + added.stripTrailing()),
        arguments("null", "inputs: ~ # none\n", "inputs: # none\n" + added),
        arguments("empty brackets", "inputs: []\n", "inputs:\n" + added),
        arguments(
            "comments",
            "inputs:\n  - asset: a # one\n    # mode: x\n\n# Who\nowner: o\n",
            "inputs:\n  - asset: a # one\n    # mode: x\n" + added + "\n# Who\nowner: o\n"),
        arguments(
            "a dash alone",
            "inputs:\n -\n    asset: a\n",
            "inputs:\n -\n    asset: a\n -  asset: b\n    mode: m\n"),
        arguments(
            "items in braces",
            "inputs:\n- {asset: a}\n",
            "inputs:\n- {asset: a}\n- {asset: b, mode: m}\n"),
        arguments(
            "brackets",
            "inputs: [{asset: a}] # c\n",
            "inputs: [{asset: a}, {asset: b, mode: m}] # c\n"),
        arguments(
            "brackets over lines",
            "inputs: [\n  {asset: a} # c\n]\n",
            "inputs: [\n  {asset: a}, # c\n  {asset: b, mode: m}\n]\n"),
        arguments(
            "a trailing comma",
            "inputs: [\n  {asset: a},\n]\n",
            "inputs: [\n  {asset: a},\n  {asset: b, mode: m},\n]\n"),
        arguments(
            "JSON",
            "{\n  \"owner\": \"o\"\n}\n",
            "{\n  \"owner\": \"o\",\n  \"inputs\": [{\"asset\":\"b\",\"mode\":\"m\"}]\n}\n"),
        arguments(
            "an indented document",
            "---\n  owner: o\n...\n",
            "---\n  owner: o\n  inputs:\n    - asset: b\n      mode: m\n...\n"),
        arguments(
            "a block scalar",
            "owner: |\n  o\n  # text\n",
            "owner: |\n  o\n  # text\ninputs:\n" + added),
        arguments(
            "an alias last",
            "owner: &o o\ninputs:\n  - asset: *o\n",
            "owner: &o o\ninputs:\n  - asset: *o\n" + added),
        arguments(
            "astral characters",
            "# 🌊🌊\ninputs: [{asset: a}]\n",
            "# 🌊🌊\ninputs: [{asset: a}, {asset: b, mode: m}]\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lists")
  void anItemIsLaidOutLikeItsNeighbours(String name, String before, String after) {
    for (String newline : List.of("\n", "\r\n", "\r")) {
      if (before.contains("\n") || newline.equals("\n")) {
        assertThat(
                new DefinitionDraft(name, before.replace("\n", newline))
                    .withItem("inputs", ITEM)
                    .text())
            .isEqualTo(after.replace("\n", newline));
      }
    }
  }

  @Test
  void aKeyGoesIntoItsOwnItem() {
    assertThat(withContract("outputs:\n  - asset: a # one\n  # two\n  - asset: b\n"))
        .isEqualTo("outputs:\n  - asset: a # one\n    contract: c.yaml\n  # two\n  - asset: b\n");
    assertThat(withContract("outputs: [{asset: a}, {asset: b}]"))
        .isEqualTo("outputs: [{asset: a, contract: c.yaml}, {asset: b}]");
    assertThat(withContract("outputs:\n- contract: # soon\n  asset: a\n"))
        .isEqualTo("outputs:\n- contract: c.yaml # soon\n  asset: a\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "outputs:\n  - &first {asset: a}\n  - {<<: *first, asset: b}\n",
        "inputs: &both [{asset: a}]\noutputs: *both\n",
        "<<: {outputs: [{asset: a}]}\n"
      })
  void aChangeThatWouldReachOtherKeysIsRefused(String yaml) {
    assertThatThrownBy(() -> withContract(yaml))
        .hasMessage(
            "Cannot change 'outputs' in p.yaml: an anchor, an alias or its layout would make the change mean something else. Edit it by hand.");
  }

  @Test
  void aSharedListIsNotAddedTo() {
    DefinitionDraft draft =
        new DefinitionDraft("p.yaml", "inputs: &both [{asset: a}]\noutputs: *both\n");
    for (String list : List.of("inputs", "outputs")) {
      assertThatThrownBy(() -> draft.withItem(list, ITEM)).hasMessageEndingWith("Edit it by hand.");
    }
  }

  private static String withContract(String yaml) {
    return new DefinitionDraft("p.yaml", yaml).withKey("outputs", 0, "contract", "c.yaml").text();
  }
}
