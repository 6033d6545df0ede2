package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlSequence;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an output's {@code checks}. Only a check's provider knows which options are valid. */
final class CheckReader {
  private CheckReader() {}

  /** Empty if there are none, so that such a definition is stored without the key. */
  static Optional<List<CheckSpec>> read(YamlFields output) {
    Map<String, CheckSpec> byId = new LinkedHashMap<>();
    for (YamlFields check : output.mappings("checks")) {
      String name = SpecReader.required(check, "name", ValueParsers::name);
      String id = check.parsed("id", ValueParsers::name).orElse(name);
      if (name.equals(CheckSpec.CONTRACT)) {
        check.problem("name", "a contract goes under the output's 'contract', not under 'checks'");
      }
      if (byId.put(id, new CheckSpec(name, id, options(check.mapping("options")))) != null) {
        check.problem("id", "two checks have the id '" + id + "'; give each an 'id' of its own");
      }
      check.refuseUnknownKeys();
    }
    return byId.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(byId.values()));
  }

  private static Map<String, List<String>> options(YamlFields options) {
    Map<String, List<String>> values = new HashMap<>();
    for (String key : options.keys()) {
      boolean list = options.node(key).orElse(null) instanceof YamlSequence;
      List<String> texts = list ? options.texts(key) : options.text(key).stream().toList();
      try {
        texts.forEach(ValueParsers::literal);
      } catch (IllegalArgumentException e) {
        options.problem(
            key,
            "the option "
                + SafeText.quote(key)
                + " "
                + String.valueOf(e.getMessage())
                    .replace(
                        "write ${env:NAME} in its place",
                        "have the check read it from the environment"));
      }
      values.put(key, texts);
    }
    return values;
  }
}
