package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Loads a contract written in ODCS v3.0 to v3.2. */
public final class OdcsLoader {
  private static final Pattern API_VERSION = Pattern.compile("v?3\\.[0-2](\\.\\d+)?");

  private OdcsLoader() {}

  /**
   * Loads every schema object.
   *
   * @throws PipelineException listing every mistake with its line
   */
  public static LoadedContract load(ContractText source) {
    YamlProblems problems = new YamlProblems(source.name());
    return load(source.name(), YamlParser.parse(source.text(), problems), problems, true);
  }

  /**
   * As {@link #load(ContractText)}, for a contract that is compared but not evaluated. It accepts
   * patterns in any dialect, so that a stored contract with a Java pattern can still be replaced.
   */
  public static LoadedContract describe(ContractText source) {
    YamlProblems problems = new YamlProblems(source.name());
    return load(source.name(), YamlParser.parse(source.text(), problems), problems, false);
  }

  /**
   * Reads a contract file's text, and names it after the file.
   *
   * @throws PipelineException if it cannot be read
   */
  public static ContractText read(Path file) {
    try {
      return new ContractText(String.valueOf(file.getFileName()), TextFile.read(file));
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot load " + file + ": " + IoErrors.describe(e) + ".");
    }
  }

  /**
   * As {@link #load(ContractText)}, for maps and lists that were built in Java and have no lines.
   */
  public static LoadedContract load(String name, Map<String, ?> document) {
    return load(name, YamlNode.of(document), new YamlProblems(name), true);
  }

  private static LoadedContract load(
      String name, YamlNode tree, YamlProblems problems, boolean evaluated) {
    LoadWarnings warnings = new LoadWarnings(name);
    EmptyValues.refuse(tree, problems);
    YamlFields root = YamlFields.of(tree, "a contract", problems);
    checkStandard(root);
    List<ObjectLoader> objects =
        root.mappings("schema").stream().map(object -> new ObjectLoader(object, warnings)).toList();
    if (objects.isEmpty()) {
      root.problem("schema", "'schema' must list an object, or there is nothing to check");
    }
    objects.forEach(ObjectLoader::load);
    new LatencyLoader(objects, warnings).load(root);
    List<ContractTable> tables = objects.stream().map(object -> object.finish(objects)).toList();
    DescriptiveKeys.CONTRACT.refuseOthers(root);
    if (evaluated) {
      warnings.refuseUnusable(problems);
    }
    problems.throwIfAny();
    return new LoadedContract(tables, warnings.inLineOrder());
  }

  private static void checkStandard(YamlFields root) {
    root.choice("kind", List.of("DataContract"));
    Optional<String> version = root.text("apiVersion");
    if (version.isPresent() && !API_VERSION.matcher(version.get()).matches()) {
      root.problem("apiVersion", "apiVersion '" + version.get() + "' is not ODCS v3.0 to v3.2");
    }
  }
}
