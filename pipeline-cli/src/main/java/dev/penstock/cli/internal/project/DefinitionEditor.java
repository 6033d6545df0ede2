package dev.penstock.cli.internal.project;

import dev.penstock.cli.internal.project.ContractSource.StarterContract;
import dev.penstock.cli.internal.project.yaml.DefinitionDraft;
import dev.penstock.cli.internal.project.yaml.InlineYaml;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds an input, an output or a contract to a definition. Each edit is safe to repeat, never
 * replaces a key's value, and changes nothing if it throws a {@link PipelineException}.
 */
final class DefinitionEditor {
  private static final String INPUTS = "inputs";
  private static final String OUTPUTS = "outputs";
  private static final String ASSET = "asset";
  private static final String CONTRACT = "contract";
  private static final String TOPIC = "topic";
  private static final String CONNECTION = "connection";
  private static final String NULLS = "null_values";
  private static final String ENCODING = "encoding";

  /**
   * The result of an edit.
   *
   * @param created the contract file, if one was written
   * @param spec the definition after the edit
   */
  record EditResult(String asset, boolean changed, Optional<Path> created, PipelineSpec spec) {}

  private record NewContract(Path file, String text) {}

  private final DefinitionFile file;
  private final String asset;
  private final String action;
  private DefinitionDraft draft;
  private Optional<NewContract> toWrite = Optional.empty();

  private DefinitionEditor(DefinitionFile file, String what, String asset) {
    this.file = file;
    this.asset = NameRules.require(ASSET, asset);
    action = "add " + what + " " + asset + " to " + file.path();
    draft = file.draft();
  }

  static EditResult input(DefinitionFile file, String asset, Map<String, Object> keys) {
    DefinitionEditor change = new DefinitionEditor(file, "the input", asset);
    change.declare(INPUTS, keys);
    return change.save();
  }

  /** Adds an output. With no source, it gets a starter contract if the policies require one. */
  static EditResult output(
      DefinitionFile file,
      String asset,
      Map<String, Object> keys,
      Optional<ContractSource> source,
      TextOptions text)
      throws InterruptedException {
    DefinitionEditor change = new DefinitionEditor(file, "the output", asset);
    change.declare(OUTPUTS, keys);
    change.declareText(text);
    if (source.isPresent() || change.needsContracts()) {
      change.attach(source.orElse(new StarterContract()), text);
    }
    return change.save();
  }

  /** Adds a contract. The output need not be named if the definition has only one. */
  static EditResult contract(
      DefinitionFile file, Optional<String> output, ContractSource source, TextOptions text)
      throws InterruptedException {
    DefinitionEditor change = new DefinitionEditor(file, "a contract for", chosen(file, output));
    change.declareText(text);
    change.attach(source, text);
    return change.save();
  }

  private static String chosen(DefinitionFile file, Optional<String> named) {
    List<String> known = assets(file.draft(), OUTPUTS);
    String cause;
    if (known.isEmpty()) {
      cause = "it has no output. Add one with 'pipeline add-output'.";
    } else if (named.isEmpty() && known.size() > 1) {
      cause = "it has the outputs " + String.join(", ", known) + ". Name one with --output.";
    } else if (named.isPresent() && !known.contains(named.get())) {
      cause =
          "it has no output "
              + SafeText.quote(named.get())
              + SpellingHint.hint(named.get(), known)
              + ". Add it with 'pipeline add-output'.";
    } else {
      return named.orElse(known.get(0));
    }
    throw PipelineException.invalid("Cannot add a contract to " + file.path() + ": " + cause);
  }

  private static List<String> assets(DefinitionDraft draft, String list) {
    return draft.items(list).stream()
        .map(item -> String.valueOf(item.getOrDefault(ASSET, "")))
        .toList();
  }

  private void declare(String list, Map<String, Object> keys) {
    if (assets(draft, list).contains(asset)) {
      keys.forEach(
          (key, value) -> {
            if (!covers(item(list).get(key), DefinitionDraft.asRead(value))) {
              throw differs(key);
            }
          });
      return;
    }
    Map<String, Object> item = new LinkedHashMap<>(Map.of(ASSET, asset));
    // A stream that writes topics can write nothing else, and all its topics have one connection.
    if (list.equals(OUTPUTS)
        && topics(OUTPUTS).findAny().isPresent()
        && Collections.disjoint(keys.keySet(), Set.of("location", "table", "sink"))) {
      item.put(TOPIC, asset);
    }
    item.putAll(keys);
    if (item.containsKey(TOPIC)) {
      Stream.concat(topics(INPUTS), topics(OUTPUTS))
          .flatMap(other -> Stream.ofNullable(other.get(CONNECTION)))
          .findFirst()
          .ifPresent(name -> item.putIfAbsent(CONNECTION, name));
    }
    draft = draft.withItem(list, item);
  }

  private Stream<Map<String, Object>> topics(String list) {
    return draft.items(list).stream().filter(item -> item.containsKey(TOPIC));
  }

  private static boolean covers(@Nullable Object written, Object wanted) {
    if (written instanceof Map<?, ?> all && wanted instanceof Map<?, ?> some) {
      return all.entrySet().containsAll(some.entrySet());
    }
    return wanted.equals(written);
  }

  /** Declares the sample's nulls and encoding, so that the gate reads text files the same way. */
  private void declareText(TextOptions text) {
    if (!item(OUTPUTS).containsKey("table") && !item(OUTPUTS).containsKey(TOPIC)) {
      declareNulls(text.nulls());
      text.encoding().ifPresent(this::declareEncoding);
    }
  }

  private void declareEncoding(String encoding) {
    if (declaredEncoding().isEmpty()) {
      setOnOutput(ENCODING, encoding);
    } else if (!declaredEncoding().get().equalsIgnoreCase(encoding)) {
      throw differs(ENCODING);
    }
  }

  private Optional<String> declaredEncoding() {
    return Optional.ofNullable(item(OUTPUTS).get(ENCODING)).map(String::valueOf);
  }

  private void declareNulls(List<String> nulls) {
    if (nulls.isEmpty()) {
      return;
    }
    if (!item(OUTPUTS).containsKey(NULLS)) {
      setOnOutput(NULLS, nulls);
    } else if (!declaredNulls().containsAll(nulls)) {
      throw differs(NULLS);
    }
  }

  private List<String> declaredNulls() {
    return item(OUTPUTS).get(NULLS) instanceof List<?> list
        ? list.stream().map(String::valueOf).toList()
        : List.of();
  }

  private boolean needsContracts() {
    Map<String, Object> policies = draft.section("policies");
    return String.valueOf(policies.get("requires_quality_gate")).matches("(?i)true|yes")
        || String.valueOf(policies.get("data_classification"))
            .matches("(?i)confidential|restricted");
  }

  private void attach(ContractSource source, TextOptions given) throws InterruptedException {
    Optional<Object> current =
        Optional.ofNullable(item(OUTPUTS).get(CONTRACT))
            .or(() -> draft.section("contracts").values().stream().findFirst());
    if (current.isPresent() && source instanceof StarterContract) {
      return;
    }
    Path contract =
        source instanceof ContractSource.ExistingContract existing
            ? existing.file()
            : file.path().resolveSibling(ContractSource.fileNameFor(asset));
    String reference = file.reference(contract);
    if (current.isPresent()
        && !(current.get() instanceof String name
            && file.reference(file.path().resolveSibling(name)).equals(reference))) {
      throw refusal(
          "it already has another. Edit that one, or remove it from the definition first.");
    }
    if (source instanceof ContractSource.InferredContract inferred) {
      String text =
          inferred
              .inferrer()
              .draft(
                  asset,
                  new TextOptions(
                      Stream.concat(declaredNulls().stream(), given.nulls().stream()).toList(),
                      given.encoding().or(this::declaredEncoding)));
      if (draft.isStream()) {
        // A stream cannot judge a key, and a blocking demand for rows would stop it in a quiet
        // window.
        text = text.replaceFirst("(?m)^ *primaryKey: true\n", "");
        text = text.replaceFirst("(?m)^( *)- metric: rowCount\n", "$0$1  severity: warning\n");
      }
      if (Files.notExists(contract)) {
        toWrite = Optional.of(new NewContract(contract, text));
      } else if (!OdcsLoader.read(contract).text().equals(text)) {
        throw refusal(
            contract
                + " exists, and differs from the draft. Delete it first, or print the draft with 'pipeline contract infer'.");
      }
    } else if (source instanceof StarterContract && Files.notExists(contract)) {
      toWrite = Optional.of(new NewContract(contract, starterContract()));
    } else {
      requireDescribesAsset(OdcsLoader.read(contract));
    }
    if (current.isEmpty()) {
      setOnOutput(CONTRACT, reference);
    }
  }

  /** A quiet stream has no rows, and a stream's contract must name its key and its event time. */
  private String starterContract() {
    if (!draft.isStream()) {
      return ProjectTemplates.fill(
          "starter.odcs.yaml", Map.of("yamlName", InlineYaml.inline(asset)));
    }
    String properties =
        Stream.of("key", "event_time")
            .flatMap(key -> Stream.ofNullable(item(OUTPUTS).get(key)))
            .distinct()
            .map(
                column ->
                    "      - name: " + InlineYaml.inline(column) + "\n        required: true\n")
            .collect(Collectors.joining());
    return ProjectTemplates.fill(
        "stream/starter.odcs.yaml",
        Map.of("yamlName", InlineYaml.inline(asset), "properties", properties));
  }

  private void requireDescribesAsset(ContractText contract) {
    LoadedContract schema = OdcsLoader.load(contract);
    if (schema.tableFor(asset).isEmpty()) {
      throw refusal(
          "%s has the schema objects %s. Name exactly one of them like the asset."
              .formatted(contract.name(), schema.names()));
    }
  }

  private Map<String, Object> item(String list) {
    return draft.items(list).get(assets(draft, list).indexOf(asset));
  }

  private void setOnOutput(String key, Object value) {
    draft = draft.withKey(OUTPUTS, assets(draft, OUTPUTS).indexOf(asset), key, value);
  }

  private EditResult save() {
    try (FileCreation written = new FileCreation()) {
      if (toWrite.isPresent()) {
        written.write(toWrite.get().file(), toWrite.get().text());
      }
      PipelineSpec spec = file.replaceWith(draft, action);
      written.keep();
      boolean changed = toWrite.isPresent() || !draft.text().equals(file.draft().text());
      return new EditResult(asset, changed, toWrite.map(NewContract::file), spec);
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot " + action + ": " + IoErrors.describe(e) + ". Nothing was changed.");
    }
  }

  private PipelineException differs(String key) {
    return refusal("it is already there, and its '" + key + "' differs. Change that in the file.");
  }

  private PipelineException refusal(String cause) {
    return PipelineException.invalid("Cannot " + action + ": " + cause);
  }
}
