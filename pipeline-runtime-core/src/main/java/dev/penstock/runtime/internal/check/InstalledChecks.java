package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.quality.CheckProvider;
import dev.penstock.runtime.spi.quality.OutputCheck;
import java.util.List;

/** The {@link CheckProvider}s that this process has, which it finds by name. */
public record InstalledChecks(List<CheckProvider> providers) {
  public static InstalledChecks onClasspath() {
    return new InstalledChecks(ServiceLookup.load(CheckProvider.class));
  }

  public boolean has(CheckSpec check) {
    return !named(check).isEmpty();
  }

  /**
   * Has a provider make the check of an asset.
   *
   * @throws PipelineException unless exactly one provider has the name, and it takes the options
   */
  public OutputCheck create(String asset, CheckSpec check) {
    List<CheckProvider> found = named(check);
    if (found.isEmpty() && check.name().equals(CheckSpec.CONTRACT)) {
      throw ServiceLookup.missing("check the contract of " + asset, "pipeline-quality-core");
    }
    String cannot = "Cannot use the check %s of %s: ".formatted(check.id(), asset);
    if (found.isEmpty()) {
      throw PipelineException.invalid(
          "%sno provider is named %s (installed: %s). Add its jar to the classpath; in a fat jar, merge META-INF/services."
              .formatted(cannot, SafeText.quote(check.name()), names()));
    }
    if (found.size() > 1) {
      throw PipelineException.invalid(
          "%sthe providers %s share its name. Remove all but one from the classpath."
              .formatted(cannot, found.stream().map(each -> each.getClass().getName()).toList()));
    }
    try {
      DefaultCheckOptions options = new DefaultCheckOptions(asset, check.options());
      OutputCheck created = found.get(0).create(options);
      options.refuseUnknownKeys();
      return created;
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(cannot + e.getMessage() + ". Correct its 'options'.");
    }
  }

  private List<CheckProvider> named(CheckSpec check) {
    return providers.stream().filter(each -> each.name().equals(check.name())).toList();
  }

  private String names() {
    List<String> names =
        providers.stream()
            .map(CheckProvider::name)
            .filter(name -> !name.equals(CheckSpec.CONTRACT))
            .sorted()
            .toList();
    return names.isEmpty() ? "none" : String.join(", ", names);
  }
}
