package dev.penstock.quality;

import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.odcs.OdcsMapping;
import dev.penstock.quality.internal.odcs.YamlText;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A contract in the Open Data Contract Standard (ODCS), v3.0 to v3.2. Immutable and thread-safe.
 *
 * <p>A run checks its outputs by itself. This class is for checking data anywhere else, and for
 * writing contracts in Java.
 */
public final class DataContract {
  private final String yaml;
  private final LoadedContract schema;

  private DataContract(String yaml, LoadedContract schema) {
    this.yaml = yaml;
    this.schema = schema;
  }

  /**
   * Reads a contract file.
   *
   * @throws PipelineException listing every mistake with its line
   */
  public static DataContract load(Path file) {
    return of(OdcsLoader.read(file));
  }

  /** As {@link #load}, for a contract's text. */
  public static DataContract parse(String yaml) {
    return of(new ContractText("the contract", yaml));
  }

  /** Starts a contract whose id, and whose first schema object, is {@code name}. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Describes what is valid but may surprise the contract's author, in line order. */
  public List<String> warnings() {
    return schema.warnings();
  }

  /** The text that was loaded, or ODCS v3.1 for a contract that was built. */
  public String toYaml() {
    return yaml;
  }

  /** As {@link Checker#check}, with every default. */
  public QualityReport check(Data data) {
    return checker().check(data);
  }

  /** Starts a check that needs more than the data, or that screens rows. */
  public Checker checker() {
    return new Checker(schema);
  }

  private static DataContract of(ContractText source) {
    return new DataContract(source.text(), OdcsLoader.load(source));
  }

  /**
   * Writes a contract. Properties and rules go to the schema object that was started last. Not
   * thread-safe.
   */
  public static final class Builder {
    private final List<OdcsMapping> objects = new ArrayList<>();
    private final String id;
    private String version = "1.0.0";

    private Builder(String name) {
      id = name;
      objects.add(OdcsMapping.of("name", name));
    }

    /** The contract's own version; 1.0.0 by default. */
    public Builder version(String version) {
      this.version = version;
      return this;
    }

    /** Starts another schema object. */
    public Builder object(String name) {
      objects.add(OdcsMapping.of("name", name));
      return this;
    }

    public Builder property(Property property) {
      return add("properties", property.document());
    }

    /** Adds a rule on the object as a whole; {@link Property#rule} adds one on a column. */
    public Builder rule(Rule rule) {
      return add("quality", rule.document());
    }

    /** Demands that a key of this object's properties is found among those of {@code target}. */
    public Builder references(
        List<String> properties, String target, List<String> targetProperties) {
      String own = objects.get(objects.size() - 1).text("name");
      return add(
          "relationships",
          OdcsMapping.of("from", properties.stream().map(name -> own + "." + name).toList())
              .with("to", targetProperties.stream().map(name -> target + "." + name).toList()));
    }

    /**
     * Builds and validates the contract.
     *
     * @throws PipelineException listing every mistake, such as a rule without an operator
     */
    public DataContract build() {
      Map<String, Object> document = OdcsMapping.contract(id, version, "active", objects).toMap();
      return new DataContract(
          YamlText.of(document), OdcsLoader.load("the contract " + id, document));
    }

    private Builder add(String list, OdcsMapping item) {
      int last = objects.size() - 1;
      objects.set(last, objects.get(last).adding(list, item));
      return this;
    }
  }
}
